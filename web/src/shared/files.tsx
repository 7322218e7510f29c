// Files that a person saves from a page, or hands to one.
import type { VNode } from 'preact';
import { Icon } from './Icon.tsx';

/** Offers text, or a blob with a type of its own, to the person as a file. */
export function saveFile(name: string, content: string | Blob, type = 'application/json'): void {
  const blob = typeof content === 'string' ? new Blob([content], { type }) : content;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that hands over a file's text, or fails before reading one that is too large. */
export function FileButton(props: {
  label: string;
  maxBytes: number;
  accept?: string;
  onText(read: Promise<string>): void;
}): VNode {
  const read = async (file: File): Promise<string> => {
    if (file.size <= props.maxBytes) return file.text();
    throw new Error(`${file.name} has ${file.size} bytes; the limit is ${props.maxBytes}`);
  };
  return (
    <label class="button file">
      <Icon name="upload" />
      {props.label}
      <input
        type="file"
        class="unseen"
        accept={props.accept}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) props.onText(read(file));
          currentTarget.value = '';
        }}
      />
    </label>
  );
}
