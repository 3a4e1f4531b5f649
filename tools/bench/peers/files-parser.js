// The bare parser: uDSV over a file of ticks, with Date.parse and Number on each row, and nothing else.
import { createReadStream } from 'node:fs';
import { inferSchema, initParser } from 'udsv';

let parser;
let total = 0;
for await (const text of createReadStream(process.argv[2], 'utf8')) {
  parser ??= initParser(inferSchema(text));
  parser.chunk(text, parser.stringArrs, (/** @type {string[]} */ row) => {
    if (Date.parse(row[0]) > 0) total += Number(row[2]);
    return true;
  });
}
console.log(total);
