// `trustee backup`, `restore` and `passphrase`.
import { type Command, Option } from 'commander';
import { dateOf } from '../../protocol/time.ts';
import { restoreBackup, writeBackup } from '../backup.ts';
import { saveSecrets, withSession } from '../session.ts';
import { type FolderOptions, keyCommand, newPassphrase, unlocking } from './options.ts';

export function backupCommand(): Command {
  return keyCommand('backup', 'write the keys and the log to one file')
    .argument('<file>', 'where to write it')
    .action((file: string, options: FolderOptions) =>
      withSession(options.dir, { ...unlocking(options), readOnly: true }, async (session) => {
        await writeBackup(session, file);
        const seal = session.passphrase === null ? 'with no passphrase' : 'under your passphrase';
        console.log(`Wrote ${file}, ${seal}. Replace it each epoch, and keep no older copy.`);
      }),
    );
}

export function restoreCommand(): Command {
  return keyCommand('restore', 'rebuild a lost trustee in a new folder')
    .argument('<file>', 'the backup')
    .action(async (file: string, options: FolderOptions) => {
      const cutoff = await restoreBackup(options.dir, file, unlocking(options));
      console.log(`Restored in ${options.dir}. Never start the old folder again.`);
      console.log(
        `Ballots dated up to ${dateOf(cutoff)} are now refused, and old noise is withdrawn.`,
      );
      console.log('Answer the server soon, so that it learns this.');
    });
}

export function passphraseCommand(): Command {
  return keyCommand('passphrase', "set, change or remove the key file's passphrase")
    .option('--new-passphrase-file <path>', 'read the new passphrase from this file')
    .addOption(new Option('--remove', 'leave the key file unsealed').conflicts('newPassphraseFile'))
    .action((options: FolderOptions & { newPassphraseFile?: string; remove?: true }) =>
      withSession(options.dir, unlocking(options), async (session) => {
        session.passphrase = options.remove ? null : await newPassphrase(options.newPassphraseFile);
        await saveSecrets(session);
        console.log('Done. Backups made earlier keep the passphrase that they had.');
      }),
    );
}
