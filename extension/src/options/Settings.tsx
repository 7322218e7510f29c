import { Download, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Settings as Values } from '../../../client/index.ts';
import { DAY_MS, HOUR_MS } from '../../../protocol/time.ts';
import { ask } from '../platform/ask.ts';
import { announceChange } from '../platform/changes.ts';
import { allowTags, mayReadTags, releaseHistory } from '../platform/permissions.ts';
import { Dialog, Setting, Switch } from '../ui/controls.tsx';
import { allCountries, countryName, momentOf } from '../ui/words.ts';
import { Panel, Title } from './parts.tsx';
import { type ScreenProps, useLive } from './state.ts';
import { exportFile, importFile } from './transfer.ts';

const PAUSES = { '1 hour': HOUR_MS, '1 day': DAY_MS, '1 week': 7 * DAY_MS };

export function Settings({ device, act }: ScreenProps): JSX.Element | null {
  const { tab } = device;
  const state = useLive(async (latest) => ({
    adsOn: (await latest.tab.status()).consent === 'yes',
    values: await latest.tab.settings(),
    readsTags: await mayReadTags(),
  }));
  const [done, setDone] = useState('');
  if (!state) return null;
  const { adsOn, values, readsTags } = state;

  const turnOff = async (): Promise<void> => {
    await tab.setConsent('no');
    announceChange();
    await releaseHistory();
    await allowTags(false);
    await ask('sync', { learnPast: false });
  };
  const erase = async (): Promise<void> => {
    await ask('erase');
    localStorage.clear();
    setDone('Everything is erased.');
  };
  const load = async (input: HTMLInputElement): Promise<void> => {
    const [file] = input.files ?? [];
    input.value = '';
    setDone('');
    if (!file) return;
    await importFile(tab, file);
    setDone('Your settings are imported.');
  };

  return (
    <>
      <Title text="Settings">
        To change the background, clock or theme, choose Customize on a new tab.
      </Title>
      {adsOn && <AdSettings {...{ device, act, values, readsTags }} />}
      <Panel title="Your data">
        <Action
          title="Export and import"
          hint="Links, looks, topics and blocks. No history, key or ballot is in the file."
        >
          <div class="row">
            <button
              type="button"
              class="button"
              id="export"
              onClick={() => act(() => exportFile(tab))}
            >
              <Download size={15} /> Export
            </button>
            <label class="button">
              <input
                type="file"
                class="unseen"
                accept=".json"
                onChange={({ currentTarget }) => act(() => load(currentTarget))}
              />
              <Upload size={15} /> Import
            </label>
          </div>
        </Action>
        {adsOn && (
          <Drastic
            id="turn-off"
            title="Turn ads off"
            verb="Turn off"
            hint="Erases your topics, your activity and whatever waits to be sent. Your page stays as it is."
            onConfirm={() => act(turnOff)}
          />
        )}
        <Drastic
          id="erase"
          title="Erase everything"
          verb="Erase"
          hint="Erases all that the extension has stored, your links and picture too. It cannot be undone."
          onConfirm={() => act(erase)}
        />
      </Panel>
      <p role="status" class="done">
        {done}
      </p>
    </>
  );
}

function AdSettings(props: ScreenProps & { values: Values; readsTags: boolean }): JSX.Element {
  const { device, act, values, readsTags } = props;
  const { tab, platform } = device;
  const { adsPerDay, pausedUntil, country, invitation } = values;
  const update = (changes: Partial<Values>): Promise<void> =>
    act(() => tab.updateSettings(changes));
  const paused = pausedUntil !== null && pausedUntil > platform.now();
  const countByTag = async (on: boolean): Promise<void> => {
    await allowTags(on);
    announceChange();
    await ask('sync', { learnPast: false });
  };
  const invite = async (code: string): Promise<void> => {
    await tab.updateSettings({ invitation: code.trim() || null });
    await ask('fetchNow');
  };
  return (
    <Panel title="Ads">
      <Setting
        label="Ads a day"
        hint="At most this many, from 1 to 100, and never more than 4 an hour."
      >
        {(attributes) => (
          <input
            {...attributes}
            type="number"
            class="input"
            name="ads-per-day"
            min={1}
            max={100}
            required
            key={adsPerDay}
            defaultValue={adsPerDay}
            onChange={({ currentTarget: input }) =>
              input.reportValidity() && update({ adsPerDay: input.valueAsNumber })
            }
          />
        )}
      </Setting>
      <Action
        title={paused ? `Paused until ${momentOf(pausedUntil)}` : 'Pause'}
        hint="No ad shows and nothing is learned. The daily ballot still leaves, so a pause stays private."
      >
        <div class="row" id="pause">
          {Object.entries(paused ? { Resume: null } : PAUSES).map(([label, length]) => (
            <button
              key={label}
              type="button"
              class="button"
              onClick={() => update({ pausedUntil: length && platform.now() + length })}
            >
              {label}
            </button>
          ))}
        </div>
      </Action>
      <Setting label="Country" hint="It picks ads, and the server can read it on your ballot.">
        {(attributes) => (
          <select
            {...attributes}
            class="input"
            name="country"
            value={country}
            onChange={({ currentTarget }) => update({ country: currentTarget.value })}
          >
            <option value="auto">From my address</option>
            <option value="withheld">Don’t say</option>
            {allCountries().map((code) => (
              <option key={code} value={code}>
                {countryName(code)}
              </option>
            ))}
          </select>
        )}
      </Setting>
      <Switch
        name="tags"
        label="Count purchases after a click"
        hint="Lets the extension look for an advertiser’s tag on pages. Sites cannot tell, and a purchase leaves only inside your ballot."
        on={readsTags}
        onChange={(on) => act(() => countByTag(on))}
      />
      <Setting label="Invitation code" hint="Only for a network that admits by invitation.">
        {(attributes) => (
          <input
            {...attributes}
            class="input"
            name="invitation"
            maxLength={100}
            autocomplete="off"
            key={invitation}
            defaultValue={invitation ?? ''}
            onChange={({ currentTarget }) => act(() => invite(currentTarget.value))}
          />
        )}
      </Setting>
    </Panel>
  );
}

function Action(props: { title: string; hint: string; children: JSX.Element }): JSX.Element {
  return (
    <div class="setting">
      <div>
        <h3>{props.title}</h3>
        <p class="muted">{props.hint}</p>
      </div>
      {props.children}
    </div>
  );
}

/** An action that loses data, and so asks first. */
function Drastic(props: {
  id: string;
  title: string;
  verb: string;
  hint: string;
  onConfirm: () => void;
}): JSX.Element {
  const { id, title, verb, hint, onConfirm } = props;
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <Action title={title} hint={hint}>
        <button type="button" class="button danger" id={id} onClick={() => setAsking(true)}>
          {verb}
        </button>
      </Action>
      {asking && (
        <Dialog title={`${title}?`} onClose={close}>
          <p>{hint}</p>
          <div class="row">
            <button
              type="button"
              class="button danger"
              id="confirm"
              onClick={() => {
                close();
                onConfirm();
              }}
            >
              {verb}
            </button>
            <button type="button" class="button" onClick={close}>
              Cancel
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
