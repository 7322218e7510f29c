// Who runs a network, and the steps from the operator's plan of an epoch to its manifest.
import { z } from 'zod';
import { PublicKey } from './bytes.ts';
import { EpochPlan, GRACE_DAYS, type Manifest, type Rules, Trustees } from './manifest.ts';
import { type DocumentKind, documentId, type SigningCore } from './signed.ts';

type Hashing = Pick<SigningCore, 'sha256'>;

/**
 * Trustees open an epoch's batches until this many days after its last, then erase its keys. That
 * leaves them two weeks for a batch that closes when the last ballot may arrive.
 */
export const KEY_DAYS = GRACE_DAYS + 14;

/** What a trustee pins when it joins. */
export const Charter = z.object({
  version: z.literal(1),
  name: z.string().min(1).max(45),
  operatorKey: PublicKey,
  trustees: Trustees,
});
export type Charter = z.infer<typeof Charter>;
export const CHARTER: DocumentKind<Charter> = { name: 'charter', schema: Charter };

/** 160 bits that people compare by another channel, in groups of four digits. */
export function fingerprint(
  core: Hashing,
  { operatorKey, trustees }: Pick<Charter, 'operatorKey' | 'trustees'>,
): string {
  const parties = [operatorKey, ...trustees.map(({ name, key }) => [name, key])];
  const hash = documentId(core, JSON.stringify(['blindtab/fingerprint/v1', ...parties]));
  return hash.slice(0, 40).replace(/.{4}(?!$)/g, '$&-');
}

/** Spaces, dashes and case do not count. */
export function sameFingerprint(one: string, other: string): boolean {
  const digits = (text: string): string => text.toLowerCase().replace(/[\s-]/g, '');
  return digits(one) === digits(other);
}

export const PLAN: DocumentKind<EpochPlan> = { name: 'epoch plan', schema: EpochPlan };

/**
 * The same text, signed again when the plan goes out for signing. A trustee can forge a manifest for
 * any plan, so only this shows a restored server that it had not discarded the plan.
 */
export const FINAL_PLAN: DocumentKind<EpochPlan> = { name: 'final epoch plan', schema: EpochPlan };

/** What a key share's proof is bound to. A manifest gives the id of its plan. */
export function planId(core: Hashing, plan: EpochPlan): string {
  return documentId(core, JSON.stringify(EpochPlan.parse(plan)));
}

/** Each party writes this text for itself, so nobody signs a field that it has not checked. */
export function manifestBody(plan: EpochPlan, shares: string[], keys: string): string {
  return JSON.stringify({ ...EpochPlan.parse(plan), shares, keys } satisfies Manifest);
}

export function isNoised({ viewSigma, flagSigma }: Rules): boolean {
  return viewSigma > 0 || flagSigma > 0;
}
