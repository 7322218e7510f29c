// A plan in brief.

import type { Change } from '../../protocol/campaign-file.ts';
import { plural } from '../../protocol/plural.ts';
import type { Plan } from './plan.ts';

export function changesOf({ campaigns, ads }: Plan): Change[] {
  return [...campaigns, ...ads].flatMap(({ change }) => change ?? []);
}

export function countsOf({ ads }: Plan): { added: number; changed: number; unchanged: number } {
  const count = (action?: Change['action']): number =>
    ads.filter(({ change }) => change?.action === action).length;
  return { added: count('add'), changed: count('update'), unchanged: count() };
}

/** Such as `2 ads to add, 1 to change, 0 unchanged.` */
export function summarize(plan: Plan, tense: 'would' | 'did'): string {
  const { added, changed, unchanged } = countsOf(plan);
  const [add, change] = tense === 'would' ? ['to add', 'to change'] : ['added', 'changed'];
  return `${plural(added, 'ad')} ${add}, ${changed} ${change}, ${unchanged} unchanged.`;
}
