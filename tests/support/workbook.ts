// Writes the least .xlsx that holds given cells, in the way that spreadsheets store them.
import { strToU8, zipSync } from 'fflate';

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** `sheets` maps names to rows. A cell is text, a number, a Date, null, or `{ xml }` for its raw tail. */
export function workbook(sheets, { date1904 = false, hidden = [], parts = {} } = {}) {
  const strings = [];
  const cellXml = (cell, reference) => {
    if (cell === null) return '';
    const start = `<c r="${reference}"`;
    if (cell instanceof Date)
      return `${start} s="1"><v>${cell / 864e5 + (date1904 ? 24_107 : 25_569)}</v></c>`;
    if (typeof cell === 'number') return `${start}><v>${cell.toPrecision(17)}</v></c>`;
    if (typeof cell === 'string') return `${start} t="s"><v>${strings.push(cell) - 1}</v></c>`;
    return start + cell.xml;
  };
  const rowXml = (cells, index) => {
    const xml = cells
      .map((cell, at) => cellXml(cell, `${String.fromCharCode(65 + at)}${index + 1}`))
      .join('');
    return xml && `<row r="${index + 1}">${xml}</row>`;
  };
  const names = Object.keys(sheets);
  const files = {
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet><sheetData>${sheets[name].map(rowXml).join('')}</sheetData></worksheet>`,
      ]),
    ),
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets>${names.map((name, at) => `<sheet name="${name}" state="${hidden.includes(name) ? 'hidden' : 'visible'}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Target="worksheets/sheet${at}.xml"/>`).join('')}</Relationships>`,
    'xl/styles.xml':
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${escaped(text)}</t></si>`).join('')}</sst>`,
    ...parts,
  };
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])),
  );
}
