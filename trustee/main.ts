#!/usr/bin/env node
import { Command } from 'commander';
import { runProgram } from '../host/process.ts';
import { backupCommand, passphraseCommand, restoreCommand } from './cli/keeping.ts';
import { auditCommand, logCommand, statusCommand } from './cli/reading.ts';
import { initCommand, joinCommand } from './cli/setup.ts';
import { answerCommand, runCommand } from './cli/working.ts';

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

await runProgram(program);
