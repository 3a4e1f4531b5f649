import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { describe, expect, test } from 'vitest';
import { readSample } from '../read-sample.ts';

const DAYS = 60;
const day = (index) => new Date(Date.UTC(2023, 0, 2 + index)).toISOString().slice(0, 10);
const each = (value) => Array.from({ length: DAYS }, (_, index) => value(index));
const fixed = (values, digits = 3) => values.map((value) => value.toFixed(digits));

/** Made-up columns that behave as their kinds do. The bars are of 24 steps a day. */
function market(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const random = () => uniformFloat64(generator);
  const noise = () => random() + random() + random() - 1.5;
  const walk = (level, step) => each(() => (level += step * noise()));
  let last = 3.6;
  const paths = each(() => Array.from({ length: 24 }, () => (last += 0.016 * noise())));
  const rate = paths.map((path) => path.at(-1));
  return {
    rate,
    walk,
    open: paths.map((path) => path[0]),
    high: paths.map((path) => Math.max(...path)),
    low: paths.map((path) => Math.min(...path)),
    mean: paths.map((path) => path.reduce((a, b) => a + b) / path.length),
    change: rate.map((value, index) => value - (rate[index - 1] ?? value)),
    price: rate.map((value) => 100 - 8 * (value - 3.5)),
    volume: (level) => each(() => level * Math.exp(noise())),
  };
}

function csv(columns, { separator = ',', comma = false, reversed = false } = {}) {
  const cell = (value) => (comma ? String(value).replace('.', ',') : value);
  const rows = each((index) => [day(index), ...Object.values(columns).map((values) => cell(values[index]))]);
  return [['d', ...Object.keys(columns)], ...(reversed ? rows.reverse() : rows)]
    .map((row) => row.join(separator))
    .join('\n');
}

const symbolsOf = async (...args) => [
  ...new Set((await readSample(...args)).ticks.map(({ symbol }) => symbol)),
];

// The names are in languages that the reader does not know, or say nothing.
const TABLES = {
  'counts and turnover': (m) => [
    {
      Korko: fixed(m.rate),
      Kpl: fixed(m.volume(40), 0),
      Vaihto: fixed(m.volume(60), 1),
      Mrd: fixed(m.volume(6), 2),
    },
    ['Korko'],
  ],
  'codes, counters and parts of the date': (m) => [
    {
      Kod: each(() => 7),
      Sarja: each((i) => (i < 40 ? 2541 : 2987)),
      Nro: each((i) => 3 * i),
      Kk: each((i) => Number(day(i).slice(5, 7))),
      Korko: fixed(m.rate),
    },
    ['Korko'],
  ],
  'volumes that scatter by a few percent': (m) => [
    {
      Korko: fixed(m.rate),
      Vaihto: fixed(
        m.volume(1).map((x, i) => (90 + i) * x ** 0.08),
        0,
      ),
      Mrd: fixed(m.volume(1).map((x) => 14 * x ** 0.12)),
    },
    ['Korko'],
  ],
  'counts that pandas wrote as floats': (m) => [
    { Korko: fixed(m.rate), Kpl: m.volume(9).map((value) => `${Math.round(value)}.0`) },
    ['Korko'],
  ],
  'changes in points, basis points and percent': (m) => [
    {
      Muutos: fixed(m.change),
      Korko: fixed(m.rate),
      'Pb (bp)': fixed(
        m.change.map((x) => 100 * x),
        1,
      ),
      'Var. %': fixed(
        m.change.map((x, i) => (100 * x) / m.rate[i]),
        2,
      ),
    },
    ['Korko'],
  ],
  "a bond's price": (m) => [{ Kurssi: fixed(m.price), Tuotto: fixed(m.rate) }, ['Tuotto']],
  "a long bond's price in percent of par": (m) => [
    { 'Kurs (%)': fixed(m.price.map((x) => x / 2)), Rendite: fixed(m.rate) },
    ['Rendite'],
  ],
  'a compounded index': (m) => [
    { Korko: fixed(m.rate), Indeksi: each((i) => (104 + i / 99).toFixed(5)) },
    ['Korko'],
  ],
  bars: (m) => [
    { Apertura: fixed(m.open), Máximo: fixed(m.high), Mínimo: fixed(m.low), Cierre: fixed(m.rate) },
    ['Cierre'],
  ],
  'bars with the close first': (m) => [
    {
      Son: fixed(m.rate),
      Açılış: fixed(m.open),
      Yüksek: fixed(m.high),
      Düşük: fixed(m.low),
      Fark: fixed(m.change),
    },
    ['Son'],
  ],
  'bars with the low first, and an average': (m) => [
    {
      Abertura: fixed(m.open),
      Mínima: fixed(m.low),
      Máxima: fixed(m.high),
      Média: fixed(m.mean),
      Última: fixed(m.rate),
    },
    ['Última'],
  ],
  'an order book': (m) => [
    Object.fromEntries(
      [0, 1, 2].flatMap((level) => [
        [`bid_px_0${level}`, fixed(m.rate.map((x) => x - (1 + level) / 500))],
        [`ask_px_0${level}`, fixed(m.rate.map((x) => x + (1 + level) / 500))],
        [`bid_sz_0${level}`, fixed(m.walk(300, 5), 0)],
      ]),
    ),
    ['00'],
  ],
  'but not a small rate beside a named quote': (m) => [
    { 'US bid': fixed(m.rate), 'US ask': fixed(m.rate), JP: fixed(m.walk(0.1, 0.003)) },
    ['US', 'JP'],
  ],
  'bars that are a fixed band': (m) => [
    Object.fromEntries(
      Object.entries({ Alku: 0, Ylin: 0.01, Alin: -0.01, Loppu: 0 }).map(([name, gap]) => [
        name,
        fixed(m.rate.map((x) => x + gap)),
      ]),
    ),
    ['Loppu'],
  ],
  'sides in other languages': (m) => [
    {
      'Taxa Compra Manhã': fixed(m.rate),
      'Taxa Venda Manhã': fixed(m.rate.map((x) => x + 0.12)),
      Geld: fixed(m.open),
      Brief: fixed(m.open.map((x) => x + 0.02)),
    },
    ['Taxa Manhã', 'mid'],
  ],
  'but not a spread beside a named quote': (m) => [
    { 'US bid': fixed(m.rate), 'US ask': fixed(m.rate), HY: fixed(m.walk(400, 12), 0) },
    ['US', 'HY'],
  ],
  'a policy rate and its hikes': () => [
    {
      Korko: fixed(each((i) => 1 + Math.floor(i / 15) / 4)),
      Muutos: each((i) => (i > 0 && i % 15 === 0 ? 25 : 0)),
    },
    ['Korko'],
  ],
  'a quote and its spread': (m) => [
    { bid: fixed(m.rate), ask: fixed(m.rate.map((x) => x + 0.004)), Ero: each(() => 0.004) },
    ['mid'],
  ],
};

const ALL_RATES = {
  'spreads in whole basis points': (m) => ({
    Korko: fixed(m.rate),
    IG: fixed(m.walk(95, 2), 0),
    HY: fixed(m.walk(380, 12), 0),
  }),
  'policy rates in whole numbers, or standing still': (m) => ({
    Korko: fixed(m.rate),
    RU: each((i) => (i < 20 ? 16 : 18)),
    JP: each(() => '0.00'),
    US: each(() => 525),
  }),
  'a policy rate of zero among others': () => ({
    Talletus: each((i) => (i < 30 ? -0.4 : -0.5)),
    Perus: each(() => 0),
  }),
  'a table in whole basis points near zero': (m) => ({
    Lyhyt: fixed(m.volume(4), 0),
    Pitkä: fixed(m.walk(250, 5), 0),
    Kiinteä: each(() => 433),
  }),
  'a policy rate on hold at a whole percent': (m) => ({ Talletus: each(() => 4), Yö: fixed(m.rate) }),
  'a policy rate that rises at every step': (m) => ({
    Fed: each((i) => 25 + 25 * i),
    SNB: fixed(m.walk(90, 8), 0),
  }),
  'a policy rate that leaves zero as the market rises': () => ({
    Perus: each((i) => Math.max(0, i - 54) / 2),
    Euribor: fixed(each((i) => (i < 55 ? -0.33 + (i % 4 === 0 ? 0.01 : 0) : 0.45 * (i - 54)))),
  }),
  'a policy rate near 100%': (m) => ({ US: fixed(m.rate), AR: each((i) => (i < 30 ? '97.00' : '97.50')) }),
  'spreads that are narrow, near 100 or over 1,000': (m) => ({
    Korko: fixed(m.rate),
    'TED spread': fixed(m.volume(14), 0),
    'IG OAS': fixed(m.walk(95, 0.8), 1),
    Riesgo: fixed(
      m.rate.map((x) => 500 * x),
      0,
    ),
  }),
  'a spread that widens when yields fall': (m) => ({
    Korko: fixed(m.rate),
    HY: fixed(
      m.rate.map((x) => 700 - 80 * x),
      0,
    ),
  }),
  "countries that lie in the order of a bar's prices": (m) =>
    Object.fromEntries(
      Object.entries({ AT: 0.02, BE: 0.04, DE: 0, FR: 0.016 }).map(([name, gap]) => {
        const own = m.walk(gap, 0.001);
        return [
          name,
          fixed(
            m.rate.map((x, i) => x + own[i]),
            4,
          ),
        ];
      }),
    ),
  'a slope around zero': (m) => ({ Korko: fixed(m.rate), Jyrkkyys: fixed(m.walk(0, 0.05)) }),
  'tenors that move together': (m) =>
    Object.fromEntries(
      [0, 0.02, -0.02, 0.01].map((gap, at) => [`T${at + 1}`, fixed(m.rate.map((x) => x + gap))]),
    ),
  'a corridor': (m) => ({
    Talletus: fixed(m.rate.map((x) => x - 0.5)),
    Laina: fixed(m.rate.map((x) => x + 0.5)),
    Perus: fixed(m.rate),
    Yö: fixed(m.open),
  }),
  'high inflation': (m) => ({ US: fixed(m.rate), TR: fixed(m.walk(45, 0.8)), AR: fixed(m.walk(110, 4)) }),
  'a scattering overnight rate beside one near zero': (m) => ({
    TONA: fixed(m.walk(0.05, 0.002)),
    SHIBOR: fixed(m.volume(1.8)),
  }),
  'an erratic rate near zero': (m) => ({ Korko: fixed(m.rate), Yö: fixed(m.volume(0.08)) }),
};

describe('columns are judged by their values', () => {
  const STYLES = [{}, { separator: ';', comma: true }, { reversed: true }];
  const everyStyle = async (make) => {
    for (let seed = 0; seed < 6; seed++) {
      const [columns, expected] = make(market(seed));
      expect(await symbolsOf(csv(columns, STYLES[seed % 3])), `seed ${seed}`).toEqual(expected);
    }
  };
  test.each(Object.entries(TABLES))('%s', (_, make) => everyStyle(make));
  test.each(Object.entries(ALL_RATES))('but not %s', (_, make) =>
    everyStyle((m) => ((columns) => [columns, Object.keys(columns)])(make(m))),
  );

  const m = market(9);

  test('a title may mention volume, but a column of volumes is still no rate', async () => {
    const columns = {
      'Tasso medio ponderato per il volume': fixed(m.rate),
      'Total traded volume': fixed(m.volume(5)),
    };
    expect(await symbolsOf(csv(columns))).toEqual(['Tasso medio ponderato per il volume']);
  });

  test('without a header, a close pair is a bid and an ask', async () => {
    const body = (gap) =>
      csv({ a: fixed(m.rate), b: fixed(m.rate.map((x) => x + gap)), c: each(() => 0) }).replace(/.*\n/, '');
    expect(await symbolsOf(body(0.002))).toEqual(['mid']);
    expect(await symbolsOf(body(0.4))).toEqual(['column 2', 'column 3']);
  });

  test('but not two fixings that each move by themselves', async () => {
    const text = csv({ a: fixed(m.walk(5.3, 0.002)), b: each(() => '5.33') }).replace(/.*\n/, '');
    expect(await symbolsOf(text)).toEqual(['column 2', 'column 3']);
  });

  test('intraday, a close pair is a bid and an ask under any names but tenors', async () => {
    const pair = (first, second, gap = 0.004) =>
      csv({ [first]: fixed(m.rate), [second]: fixed(m.rate.map((x) => x + gap)) });
    let minute = 0;
    const intraday = (text) =>
      text.replace(/^[\d-]{10}/gm, () => new Date(1.7e12 + 60_000 * minute++).toJSON());
    expect(await symbolsOf(intraday(pair('Vétel', 'Eladás')))).toEqual(['mid']);
    expect(await symbolsOf(pair('Vétel', 'Eladás'))).toEqual(['Vétel', 'Eladás']);
    expect(await symbolsOf(intraday(pair('5Y', '7Y')))).toEqual(['5Y', '7Y']);
    expect(await symbolsOf(intraday(pair('Bund', 'DSL', 0.2)))).toEqual(['Bund', 'DSL']);
  });

  test('a value date is not taken for the date of a second table', async () => {
    const text = csv({ Repo: fixed(m.rate), Valuta: each((i) => day(i + 2)), Depo: fixed(m.open) });
    await expect(readSample(text)).rejects.toThrow('choose with --date-column');
  });

  test('a policy rate or a spread near 100 is not refused as a price', async () => {
    expect(await symbolsOf(csv({ AR: each((i) => (i < 30 ? '91.00' : '97.00')) }))).toEqual(['AR']);
    expect(await symbolsOf(csv({ CDS: fixed(m.walk(90, 0.1)) }))).toEqual(['CDS']);
  });

  test('a ticker names a series better than its number, and the line says which columns were used', async () => {
    const { understood } = await readSample(
      csv({ instrument_id: each(() => 77), Korko: fixed(m.rate), symbol: each(() => 'EB6') }),
    );
    expect(understood).toMatch(/\("EB6"\).*times from "d", symbols from "symbol", rates from "Korko"/);
  });

  test('prices near 100 ask for --futures, which then passes over their rates', async () => {
    const ER1 = fixed(m.rate.map((x) => 100 - x));
    await expect(readSample(csv({ ER1 }))).rejects.toThrow('give --futures');
    expect((await readSample(csv({ ER1 }), { column: 'ER1' })).understood).toContain('give --futures');
    expect(await symbolsOf(csv({ OAS: fixed(m.walk(92, 1), 1) }))).toEqual(['OAS']);
    const { ticks } = await readSample(csv({ ER1, Korko: fixed(m.rate) }), { futures: true });
    expect(ticks.map(({ symbol, rate }) => [symbol, rate.toFixed(3)])).toEqual(
      fixed(m.rate).map((rate) => ['ER1', rate]),
    );
  });

  test.each(["109'165", '98-07+', '131-24¼'])('%s is a price in 32nds', async (price) => {
    const text = csv({ Kurs: each(() => price), Muutos: fixed(m.change), Kpl: fixed(m.volume(40), 0) });
    await expect(readSample(text)).rejects.toThrow('prices in 32nds');
    await expect(readSample(text, { column: 'Kurs' })).rejects.toThrow('prices in 32nds');
  });
});
