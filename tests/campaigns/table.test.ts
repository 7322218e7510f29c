import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { toCsv } from '../../host/csv.ts';
import { readTable } from '../../host/table.ts';
import { workbook } from '../support/workbook.ts';

const OPTIONS = {
  name: 'file',
  isColumn: (key) => ['name', 'price'].includes(key),
  expected: 'name and price',
  maxBytes: 2 ** 16,
  maxRows: 100,
};
const read = (content, options = {}) => readTable(Buffer.from(content), { ...OPTIONS, ...options });
const cellsOf = (content) => read(content).rows.map(({ cells }) => cells);
const refusal = (code, message) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

const CLEAN = 'name,price\n"Café – €, ""large""",2\nTea,3\n';
const CELLS = [
  ['Café – €, "large"', '2'],
  ['Tea', '3'],
];

describe('text', () => {
  it.each(
    Object.entries({
      'UTF-8': CLEAN,
      'UTF-8 with a BOM': `\ufeff${CLEAN}`,
      'UTF-16LE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      'UTF-16BE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
      'UTF-16 with no BOM': Buffer.from(CLEAN, 'utf16le'),
      'Windows-1252': Buffer.from(CLEAN.replace('–', '\x96').replace('€', '\x80'), 'latin1'),
      'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
      semicolons: 'sep=;\r\nName;PRICE\r\n"Café – €, ""large""";2\r\nTea;3',
      'tabs and bare quotes': 'name\tprice\nCafé – €, "large"\t2\nTea\t3',
      'spaces after commas': 'name, price\n "Café – €, ""large""", 2\nTea , 3 ',
      'a repeated header': CLEAN.replace('Tea', 'name,price\nTea'),
      gzip: gzipSync(CLEAN),
    }),
  )('reads %s', (_name, content) => {
    expect(cellsOf(content)).toEqual(CELLS);
  });

  it('keeps an empty first cell between tabs', () => {
    expect(cellsOf('name\tx\tprice\n\t\t2')).toEqual([['', '', '2']]);
  });

  it('numbers rows as a spreadsheet does, past titles, gaps and line breaks in a cell', () => {
    const table = read('Price list\nname\n\nname,price\n,\n"two\nlines",1\n\nTea,3');
    expect(table.headerRow).toBe(4);
    expect(table.rows.map(({ row }) => row)).toEqual([6, 8]);
  });

  it('names the row in which a quote is left open', () => {
    expect(() => read('name,price\nTea,3\n"Coffee,2\nMilk,1')).toThrow(
      refusal('bad_encoding', /row 3: .*quote/),
    );
  });

  it('refuses what is empty, has no header, or is no table', () => {
    expect(() => read('\n\n')).toThrow(refusal('bad_request', /is empty/));
    expect(() => read('a,b\n1,2')).toThrow(refusal('bad_request', /no header.*name and price/));
    expect(() => read(Buffer.from('89504e470d0a1a0a0000', 'hex'))).toThrow(
      refusal('bad_encoding', /not a table/),
    );
    expect(() => read(Buffer.from('d0cf11e0a1b11ae1', 'hex'))).toThrow(
      refusal('bad_encoding', /old or password/),
    );
  });

  it('refuses what is past a limit', () => {
    expect(() => read(CLEAN, { maxBytes: 10 })).toThrow(refusal('too_large', /limit is 10/));
    expect(() => read(CLEAN, { maxRows: 1 })).toThrow(refusal('too_large', /over 1 rows/));
    expect(() => read(gzipSync(Buffer.alloc(2 ** 20)))).toThrow(refusal('too_large', /unpacks/));
    expect(() => read(`name,price,${'x,'.repeat(1024)}x`)).toThrow(refusal('too_large', /columns/));
    const sheets = Object.fromEntries(
      Array.from({ length: 65 }, (_, at) => [`S${at}`, [['name']]]),
    );
    expect(() => read(workbook(sheets))).toThrow(refusal('too_large', /over 64 sheets/));
    const wide =
      '<worksheet><sheetData><row r="1"><c r="XFD1"><v>1</v></c></row></sheetData></worksheet>';
    expect(() =>
      read(workbook({ A: [] }, { parts: { 'xl/worksheets/sheet0.xml': wide } })),
    ).toThrow(refusal('too_large', /columns/));
  });
});

describe('workbooks', () => {
  const HEADER = ['name', 'price'];

  it.each([false, true])('reads text, numbers, dates and results (1904: %s)', (date1904) => {
    const rows = [
      ['A title'],
      [],
      HEADER,
      ['a & b', 0.33],
      [new Date('2030-03-04'), 1.234],
      [null, 12_000],
      [
        { xml: ' t="inlineStr"><is><r><t>ri</t></r><r><t>ch</t></r></is></c>' },
        { xml: '><f>1+1</f><v>2</v></c>' },
      ],
    ];
    expect(read(workbook({ Notes: [['Read me']], Prices: rows }, { date1904 })).rows).toEqual([
      { row: 4, cells: ['a & b', '0.33'] },
      { row: 5, cells: ['2030-03-04', '1.2340'] },
      { row: 6, cells: ['', '12000'] },
      { row: 7, cells: ['rich', '2'] },
    ]);
  });

  it('says when a second visible sheet has such a table', () => {
    const sheets = { Old: [HEADER, ['old']], New: [HEADER, ['new']] };
    expect(read(workbook(sheets)).hasOtherSheets).toBe(true);
    expect(read(workbook(sheets, { hidden: ['Old'] }))).toMatchObject({
      hasOtherSheets: false,
      rows: [{ cells: ['new'] }],
    });
  });

  it('refuses one that would unpack past the limit, is cut short, or lacks a result', () => {
    const swollen = workbook(
      { A: [HEADER] },
      { parts: { 'xl/sharedStrings.xml': ' '.repeat(2 ** 20) } },
    );
    expect(() => read(workbook({}))).toThrow(refusal('bad_encoding', /not an .xlsx workbook/));
    expect(swollen.length).toBeLessThan(4096);
    expect(() => read(swollen)).toThrow(refusal('too_large', /unpacks to over/));
    expect(() => read(workbook({ A: [HEADER] }).subarray(0, 200))).toThrow(
      refusal('bad_encoding', /damaged/),
    );
    expect(() => read(workbook({ A: [HEADER, [{ xml: '><f>1+1</f></c>' }]] }))).toThrow(
      refusal('bad_encoding', /row 2: a formula/),
    );
  });

  it('refuses a small one that stands for a vast table', () => {
    const vast = (rows, shared) => () => {
      const xml = `<worksheet><row><c t="str"><v>name</v></c></row>${rows}</worksheet>`;
      return read(
        workbook(
          { A: [] },
          {
            parts: {
              'xl/worksheets/sheet0.xml': xml,
              'xl/sharedStrings.xml': `<sst><si><t>${shared}</t></si></sst>`,
            },
          },
        ),
      );
    };
    const [near, far] = ['A1', 'AMJ1'].map((at) => `<row><c r="${at}" t="s"><v>0</v></c></row>`);
    expect(vast(near, 'x'.repeat(32_767))().rows).toHaveLength(1);
    expect(vast(near, 'x'.repeat(32_768))).toThrow(refusal('too_large', /row 2: a cell has over/));
    expect(vast(near.repeat(90), 'x'.repeat(2000))).toThrow(refusal('too_large', /holds over/));
    expect(vast(far.repeat(40), 'x')).toThrow(refusal('too_large', /over 32768 cells/));
    expect(vast(far.repeat(200), ' ')).toThrow(refusal('too_large', /holds over/));
    expect(vast(`<row><row>${near}</row></row>`, 'x')().rows).toHaveLength(1);
  });

  it('expands no entity', () => {
    const parts = {
      'xl/sharedStrings.xml': '<!DOCTYPE sst [<!ENTITY a "name">]><sst><si><t>&a;</t></si></sst>',
    };
    expect(() => read(workbook({ A: [HEADER] }, { parts }))).toThrow(
      refusal('bad_encoding', /damaged/),
    );
  });
});

it('writes CSV in which text is never a formula, and numbers stay numbers', () => {
  expect(toCsv([['=1+1', '+1', '-x', '@a', 'a,"b"', -3, { decimal: '-0.50' }, null]])).toBe(
    `\ufeff'=1+1,'+1,'-x,'@a,"a,""b""",-3,-0.50,\r\n`,
  );
});
