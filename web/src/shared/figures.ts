// How pages write counts and money.

export function count(value: number): string {
  return value.toLocaleString('en');
}

/** `amount` is in the currency's units. It gets two decimals, and up to `decimals` if it has them. */
export function formatMoney(amount: number, currency: string | undefined, decimals = 2): string {
  return (amount + 0).toLocaleString('en', {
    ...(currency && { style: 'currency', currency }),
    minimumFractionDigits: 2,
    maximumFractionDigits: decimals,
  });
}
