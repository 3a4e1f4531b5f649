// `npm start` is `driftline demo`; `npm start -- ARGS` is `driftline ARGS`.
if (process.argv.length === 2) process.argv.push('demo');
await import(new URL('../../dist/driftline.js', import.meta.url).href);
