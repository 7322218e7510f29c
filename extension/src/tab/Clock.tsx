import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Preferences } from '../platform/preferences.ts';

function greeting(hour: number): string {
  if (hour < 4 || hour >= 18) return 'Good evening';
  return hour < 12 ? 'Good morning' : 'Good afternoon';
}

/** Hours and minutes in the person's own notation, with no AM or PM. */
function clockFace(now: Date, format: Preferences['clock']): string {
  const hourCycle = format === 'auto' ? undefined : format === '12' ? 'h12' : 'h23';
  return new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit', hourCycle })
    .formatToParts(now)
    .flatMap(({ type, value }) => (type === 'dayPeriod' ? [] : value))
    .join('')
    .trim();
}

export function Clock(props: { format: Preferences['clock']; name: string }): JSX.Element {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const update = (): void => setNow(new Date());
    const timer = setTimeout(update, 60_000 - (Date.now() % 60_000));
    // Timers lag in a hidden tab, and stop while the computer sleeps.
    document.addEventListener('visibilitychange', update);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', update);
    };
  }, [now]);

  const date = now.toLocaleDateString(undefined, {
    weekday: 'long',
    month: 'long',
    day: 'numeric',
  });
  const name = props.name.trim();
  return (
    <div class="clock">
      <p class="date">{date}</p>
      {props.format !== 'off' && <time>{clockFace(now, props.format)}</time>}
      {name && (
        <p class="greeting">
          {greeting(now.getHours())}, {name}
        </p>
      )}
    </div>
  );
}
