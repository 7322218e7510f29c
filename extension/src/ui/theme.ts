// Runs before the first paint, so that a page never flashes the other theme.
try {
  const { theme, background } = JSON.parse(localStorage.getItem('preferences') ?? '{}');
  Object.assign(document.documentElement.dataset, { theme, background: background ?? 'peaks' });
} catch {
  // The page's own script repairs a damaged copy.
}
