import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';

/** The build puts the dashboard's files in `page/`, beside the command. */
const asset = (name: string): Promise<string> => readFile(new URL(`page/${name}`, import.meta.url), 'utf8');

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The dashboard as one HTML file, whose policy lets no other script run and nothing load from outside. */
export async function renderPage(
  kind: 'live' | 'report' | 'backtest',
  data: unknown = null,
): Promise<string> {
  const [body, script, ...styles] = await Promise.all(
    ['body.html', `${kind}.js`, 'uPlot.min.css', 'page.css', 'layout.css', 'print.css'].map(asset),
  );
  const style = styles.join('\n');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    `connect-src ${kind === 'live' ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Driftline</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
${body}
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
