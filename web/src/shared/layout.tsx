// The frame that pages share: a side bar, a heading, panels and tables.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Icon, type IconName } from './Icon.tsx';
import logo from './logo.svg';
import './theme.css';
import './controls.css';
import './layout.css';

export interface Link {
  href: string;
  label: string;
  icon: IconName;
  current: boolean;
  count?: number;
}

export function Brand({ name }: { name: string }): VNode {
  return (
    <div class="brand">
      <img src={logo} alt="" width={28} height={28} />
      {name}
    </div>
  );
}

export function Shell(props: {
  name: string;
  links: Link[];
  footer?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="shell">
      <aside class="side">
        <Brand name={props.name} />
        <nav>
          {props.links.map(({ href, label, icon, current, count }) => (
            <a key={href} href={href} aria-current={current ? 'page' : undefined}>
              <Icon name={icon} />
              {label}
              {count ? <span class="count">{count}</span> : null}
            </a>
          ))}
        </nav>
        <footer>{props.footer}</footer>
      </aside>
      <main>{props.children}</main>
    </div>
  );
}

/** Names the browser's tab too. Its children are the page's actions. */
export function Heading({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  useEffect(() => {
    document.title = `${title} · Blindtab`;
  }, [title]);
  return (
    <header class="row apart">
      <div>
        <h1>{title}</h1>
        <p class="muted">{lead}</p>
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export function Panel({
  title,
  actions,
  children,
}: {
  title?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="panel" aria-label={title}>
      {title && (
        <header class="row apart">
          <h2>{title}</h2>
          <div class="row">{actions}</div>
        </header>
      )}
      {children}
    </section>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={icon} size={24} />
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

/** A heading that starts with `>` is over numbers, and one that starts with `_` is not shown. */
export function Table({
  head,
  foot,
  children,
}: {
  head: string[];
  foot?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {head.map((label) => (
              <th key={label} scope="col" class={label.startsWith('>') ? 'number' : undefined}>
                <span class={label.startsWith('_') ? 'unseen' : undefined}>
                  {label.replace(/^[>_]/, '')}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
        {foot && <tfoot>{foot}</tfoot>}
      </table>
    </div>
  );
}
