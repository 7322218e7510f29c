// Checks a campaign file against a network, and imports it whole or not at all.
import { realpath } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { BadCell, quote } from '../../host/cells.ts';
import { readInputFile } from '../../host/files.ts';
import {
  type Cells,
  describeFinding,
  type FileFormat,
  type Finding,
  IMPORT_LIMITS,
} from '../../protocol/campaign-file.ts';
import { MAX_CREATIVE_BYTES } from '../../protocol/creative.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { loadCreatives } from '../store/ads.ts';
import { findAdvertiser } from '../store/advertisers.ts';
import { COMMAND_LINE } from '../store/audit.ts';
import { applyPlan } from './apply.ts';
import { type Book, emptyBook, loadBook } from './book.ts';
import { Findings, WHOLE_FILE } from './file/draft.ts';
import {
  type CampaignFile,
  type NetworkConventions,
  readCampaignFile,
  readTyped,
} from './file/read.ts';
import { type Plan, type Planning, planEdits } from './plan.ts';
import { topicReader } from './topics.ts';

/** Who brings edits, and for whom. */
export interface Submitter {
  /** The name or id of the advertiser. Without it, each row's `advertiser` cell says. */
  advertiser?: string | undefined;
  byOperator: boolean;
  imageFile: Planning['imageFile'];
}

export interface Checked {
  format: FileFormat | null;
  book: Book;
  plan: Plan;
  errors: Finding[];
  warnings: Finding[];
}

/** Without a context, the file is judged as by a new network with the default settings. */
async function planningFor(
  context: Context | null,
  { advertiser, byOperator, imageFile }: Submitter,
): Promise<Planning & NetworkConventions> {
  const owner = context && advertiser ? await findAdvertiser(context.store, advertiser) : null;
  return {
    book: context ? await loadBook(context.store, owner?.id) : emptyBook(),
    owner,
    byOperator,
    imageFile,
    networkName: context?.config.name ?? 'Blindtab',
    today: context && dayOf(context.now()),
    noised: context?.config.privacy.profile === 'noised',
    maxBytes: context?.config.delivery.creativeBytes ?? MAX_CREATIVE_BYTES,
    currency: context?.config.campaigns.currency ?? null,
    topic: await topicReader(context?.store ?? null),
    storedCreative: async (hash) =>
      context ? (await loadCreatives(context.store, [hash])).get(hash) : undefined,
  };
}

export async function checkFile(
  context: Context | null,
  file: CampaignFile,
  submitter: Submitter,
): Promise<Checked> {
  const planning = await planningFor(context, submitter);
  const findings = new Findings();
  let read: Partial<ReturnType<typeof readCampaignFile>> = {};
  try {
    read = readCampaignFile(file, planning, findings);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'too_large') throw error;
    const [, row, message = ''] =
      error.message.slice(file.name.length).match(/^(?: row (\d+):)? (.*)$/s) ?? [];
    findings.error(
      row ? { row: Number(row), column: null } : WHOLE_FILE,
      row ? message : `the file ${message}`,
    );
  }
  const plan = await planEdits(read.edits ?? [], planning, findings);
  const inOrder = (list: Finding[]): Finding[] => list.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
  const [errors, warnings] = [inOrder(findings.errors), inOrder(findings.warnings)];
  return { format: read.format ?? null, book: planning.book, plan, errors, warnings };
}

/** Checks one ad, or with `campaignOnly` one campaign, that was typed into a form. */
export async function checkTyped(
  context: Context,
  { cells, campaignOnly }: { cells: Cells; campaignOnly?: boolean },
  submitter: Submitter,
): Promise<Checked> {
  const planning = await planningFor(context, submitter);
  const findings = new Findings();
  const edits = readTyped(cells, planning, findings).map((edit) => ({ ...edit, campaignOnly }));
  const plan = await planEdits(edits, planning, findings);
  return {
    format: null,
    book: planning.book,
    plan,
    errors: findings.errors,
    warnings: findings.warnings,
  };
}

export interface PathOptions extends Pick<CampaignFile, 'dates' | 'defaults'> {
  advertiser?: string | undefined;
}

/** Checks the operator's file. Its images lie in its folder, or below. */
export async function checkCampaignFile(
  context: Context | null,
  path: string,
  { advertiser, dates, defaults }: PathOptions = {},
): Promise<Checked> {
  const bytes = await readInputFile(path, IMPORT_LIMITS.fileBytes);
  const file = { name: basename(path), bytes, dates, defaults };
  const imageFile = (name: string): Promise<Uint8Array | null> => readImageIn(dirname(path), name);
  return checkFile(context, file, { advertiser, byOperator: true, imageFile });
}

export async function importCampaignFile(
  context: Context,
  path: string,
  options: PathOptions & { approve: boolean },
): Promise<{ ads: { id: string; key: string }[] }> {
  const { book, plan, errors } = await checkCampaignFile(context, path, options);
  refuseIfAny(basename(path), errors);
  await applyPlan(context, plan, {
    book,
    approve: options.approve,
    actor: COMMAND_LINE,
    source: basename(path),
  });
  return { ads: plan.ads.map(({ after: { id, key } }) => ({ id, key })) };
}

export function refuseIfAny(source: string, errors: Finding[]): void {
  if (errors.length === 0) return;
  const lines = errors.slice(0, 5).map((error) => describeFinding(source, error));
  if (errors.length > lines.length) lines.push(`and ${errors.length - lines.length} more`);
  throw new Refusal('bad_campaign_file', lines.join('\n'));
}

async function readImageIn(folder: string, name: string): Promise<Uint8Array | null> {
  const path = await realpath(resolve(folder, name.replaceAll('\\', '/'))).catch(() => null);
  if (!path) return null;
  // The file may be an advertiser's, and must not publish other pictures of this machine.
  if (!path.startsWith(resolve(await realpath(folder), '.').replace(/[\\/]?$/, sep))) {
    throw new BadCell(`${quote(name)} is outside the file's folder; move it there`);
  }
  try {
    return await readInputFile(path, IMPORT_LIMITS.imageBytes);
  } catch (error) {
    const refusal = asRefusal(error);
    throw refusal ? new BadCell(refusal.message.replace(path, quote(name))) : error;
  }
}
