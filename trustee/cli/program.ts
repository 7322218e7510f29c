import { Command } from 'commander';
import { backupCommand, passphraseCommand, restoreCommand } from './keeping.ts';
import { auditCommand, logCommand, statusCommand } from './reading.ts';
import { initCommand, joinCommand } from './setup.ts';
import { answerCommand, runCommand } from './working.ts';

export function trusteeProgram(): Command {
  const program = new Command('blindtab trustee').description(
    "hold a share of a network's keys, and open only its totals",
  );
  for (const command of [
    initCommand,
    joinCommand,
    runCommand,
    answerCommand,
    statusCommand,
    logCommand,
    auditCommand,
    backupCommand,
    restoreCommand,
    passphraseCommand,
  ]) {
    program.addCommand(command());
  }
  return program;
}
