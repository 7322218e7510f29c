/** How many periods to add, and how many days each stage lasts beyond the one before. */
export interface Schedule {
  periods: number;
  withdrawDays: number;
  payDays: number;
  depositDays: number;
  reclaimDays: number;
}

export const DEFAULT_SCHEDULE: Schedule = {
  periods: 3,
  withdrawDays: 30,
  payDays: 60,
  depositDays: 30,
  reclaimDays: 365,
};
