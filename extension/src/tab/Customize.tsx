import { ImagePlus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../platform/messages.ts';
import { savePicture } from '../platform/picture.ts';
import { BACKGROUNDS, LIMITS, type Preferences } from '../platform/preferences.ts';
import { Dialog, Segments, Switch } from '../ui/controls.tsx';
import type { ChangePreferences } from '../ui/use-preferences.ts';
import { Scene, usePicture } from './scenes/Backdrop.tsx';

interface Props {
  preferences: Preferences;
  change: ChangePreferences;
}

export function Customize(props: Props & { onClose: () => void }): JSX.Element {
  const { preferences, change, onClose } = props;
  return (
    <Dialog title="Customize" class="drawer" onClose={onClose}>
      <Backgrounds preferences={preferences} change={change} />
      <Segments
        name="theme"
        label="Theme"
        choices={[
          ['system', 'System'],
          ['light', 'Light'],
          ['dark', 'Dark'],
        ]}
        value={preferences.theme}
        onChange={(theme) => change({ theme })}
      />
      <Segments
        name="clock"
        label="Clock"
        choices={[
          ['auto', 'Auto'],
          ['12', '12 h'],
          ['24', '24 h'],
          ['off', 'Off'],
        ]}
        value={preferences.clock}
        onChange={(clock) => change({ clock })}
      />
      <label class="field">
        <span>Greet me as</span>
        <input
          class="input"
          name="greeting"
          placeholder="No greeting"
          autocomplete="off"
          maxLength={LIMITS.name}
          defaultValue={preferences.name}
          onInput={({ currentTarget }) => change({ name: currentTarget.value })}
        />
      </label>
      <Switch
        name="search"
        label="Search box"
        on={preferences.showSearch}
        onChange={(showSearch) => change({ showSearch })}
      />
      <Switch
        name="links"
        label="Links"
        on={preferences.showLinks}
        onChange={(showLinks) => change({ showLinks })}
      />
    </Dialog>
  );
}

function Backgrounds({ preferences, change }: Props): JSX.Element {
  const [problem, setProblem] = useState('');
  const picture = usePicture();
  const upload = async (file: File | undefined): Promise<void> => {
    if (!file) return;
    try {
      await savePicture(file);
      setProblem('');
      change({ background: 'picture' });
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <fieldset class="field">
      <legend>Background</legend>
      <div class="backgrounds">
        {BACKGROUNDS.filter((name) => name !== 'picture' || picture).map((background) => (
          <label key={background}>
            <input
              type="radio"
              class="unseen"
              name="background"
              value={background}
              checked={background === preferences.background}
              onChange={() => change({ background })}
            />
            <Scene background={background} />
            {background}
          </label>
        ))}
        <label>
          <input
            type="file"
            class="unseen"
            accept="image/*"
            onChange={({ currentTarget }) => upload(currentTarget.files?.[0])}
          />
          <span class="scene upload">
            <ImagePlus size={20} />
          </span>
          Choose…
        </label>
      </div>
      {problem && (
        <p role="alert" class="problem">
          {problem}
        </p>
      )}
    </fieldset>
  );
}
