// Keeps the days from today to the end of the lead covered by manifests, or by plans for them.
import * as core from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { EpochPlan, LARGEST_BATCH, SIGMAS } from '../../protocol/manifest.ts';
import { parse } from '../../protocol/parse.ts';
import { openDocument, type Signed, signBody, signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { Charter, FINAL_PLAN, PLAN, planId } from '../../protocol/trustee-charter.ts';
import { slotsNeeded } from '../catalog/editions.ts';
import type { Context } from '../context.ts';
import { epochsFrom } from '../store/manifests.ts';
import { deletePlan, insertPlan, pendingEpochs } from '../store/plans.ts';

type Period = Pick<EpochPlan, 'firstDay' | 'lastDay'>;

function overlap(one: Period, other: Period): boolean {
  return one.firstDay <= other.lastDay && other.firstDay <= one.lastDay;
}

export function operatorKey({ keys }: Context): string {
  return toHex(core.signingPublicKey(keys.signing));
}

export function charterOf(context: Context): Charter {
  const { name, trustees } = context.config;
  if (trustees.length === 0) {
    throw new Refusal(
      'not_ready',
      'the network has no trustee; add one with `blindtab roster add`',
    );
  }
  const charter = { version: 1, name, operatorKey: operatorKey(context), trustees };
  return parse(Charter, charter, 'the settings', 'bad_config');
}

function planFromSettings(context: Context, { firstDay, lastDay }: Period, ads: number): EpochPlan {
  const { privacy, trustees, buckets } = context.config;
  const { layout, minBatch, maxBatch = LARGEST_BATCH[layout] } = privacy;
  const plan: EpochPlan = {
    version: 1,
    firstDay,
    lastDay,
    rules: { ads, layout, trustees: trustees.length, maxBatch, ...SIGMAS[privacy.profile] },
    minBatch,
    buckets: { languages: buckets.languages, countries: buckets.countries },
    trustees,
    operatorKey: operatorKey(context),
    tokenKey: toHex(core.tokenPublicKey(context.keys.token)),
  };
  core.ballotShape(plan.rules);
  return parse(EpochPlan, plan, 'the settings', 'bad_config');
}

export async function planEpochs(context: Context): Promise<void> {
  const { store, config, keys, now } = context;
  if (config.trustees.length === 0) return;
  const today = dayOf(now());
  // Plans are read first: one that another replica publishes meanwhile is then seen twice, not never.
  const pending = await pendingEpochs(store);
  const covered: Period[] = (await epochsFrom(store, today)).map(({ manifest }) => manifest);
  // Adopted plans claim their days first, in case another replica has planned over one.
  for (const epoch of pending.toSorted((a, b) => Number(b.adopted) - Number(a.adopted))) {
    const { id, plan, manifest, adopted } = epoch;
    // Trustees sign one manifest for any day, so a plan that is out for signing has to stay.
    const outdated =
      manifest === null &&
      (covered.some((period) => overlap(period, plan)) ||
        (!adopted && id !== planId(core, planFromSettings(context, plan, plan.rules.ads))));
    if (plan.lastDay < today || outdated) await deletePlan(store, epoch);
    else covered.push(plan);
  }

  for (let day = today; day <= today + config.epochs.leadDays; ) {
    let period = covered.find(({ firstDay, lastDay }) => firstDay <= day && day <= lastDay);
    if (!period) {
      const ads = await slotsNeeded(context, day);
      if (ads === 0) return;
      const later = covered.map(({ firstDay }) => firstDay).filter((first) => first > day);
      period = { firstDay: day, lastDay: Math.min(day + config.epochs.days, ...later) - 1 };
      const plan = planFromSettings(context, period, ads);
      await insertPlan(
        store,
        planId(core, plan),
        day,
        signDocument(core, PLAN, plan, keys.signing),
      );
    }
    day = period.lastDay + 1;
  }
}

/** Takes back a plan that the operator put out for signing, and a restore made it forget. */
export async function adoptPlan(context: Context, signed: Signed): Promise<void> {
  const { store, keys, now } = context;
  const operator = { name: 'the operator', key: operatorKey(context) };
  const plan = openDocument(core, FINAL_PLAN, signed, [operator]);
  const id = planId(core, plan);
  const inTheWay = (await pendingEpochs(store)).filter((epoch) => overlap(epoch.plan, plan));
  const [published] = await epochsFrom(store, plan.firstDay);
  if (plan.lastDay < dayOf(now()) || (published && overlap(published.manifest, plan))) return;
  if (inTheWay.some((epoch) => epoch.manifest !== null || (epoch.adopted && epoch.id === id)))
    return;
  const { body } = signed;
  const proposal = { body, signatures: [signBody(core, PLAN, body, keys.signing)] };
  for (const epoch of inTheWay) await deletePlan(store, epoch);
  await insertPlan(store, id, plan.firstDay, proposal, { adopted: true });
}
