// The `blindtab` command, and where each of its subcommands lives.
import { Command } from 'commander';

/** In the order of the help. Only the command that is asked for is loaded. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  demo: async () => (await import('../../demo/command.ts')).demoCommand(),
  init: async () => (await import('./init.ts')).initCommand(),
  serve: async () => (await import('./serve.ts')).serveCommand(),
  roster: async () => (await import('./roster.ts')).rosterCommand(),
  epoch: async () => (await import('./epoch.ts')).epochCommand(),
  verify: async () => (await import('./verify.ts')).verifyCommand(),
  trustee: async () => (await import('./trustee.ts')).trusteeCommand(),
  catalog: async () => (await import('./catalog.ts')).catalogCommand(),
  extension: async () => (await import('./extension.ts')).extensionCommand(),
  invitation: async () => (await import('./admission.ts')).invitationCommand(),
  device: async () => (await import('./admission.ts')).deviceCommand(),
  advertiser: async () => (await import('./accounts.ts')).advertiserCommand(),
  user: async () => (await import('./accounts.ts')).userCommand(),
  campaign: async () => (await import('./campaign.ts')).campaignCommand(),
  taxonomy: async () => (await import('./taxonomy.ts')).taxonomyCommand(),
  review: async () => (await import('./review.ts')).reviewCommand(),
  report: async () => (await import('./report.ts')).reportCommand(),
  invoice: async () => (await import('./report.ts')).invoiceCommand(),
  activity: async () => (await import('./accounts.ts')).activityCommand(),
  replay: async () => (await import('../../demo/replay/command.ts')).replayCommand(),
  cash: async () => (await import('../modules/cash/cli/command.ts')).cashCommand(),
  toll: async () => (await import('../modules/toll/cli/command.ts')).tollCommand(),
  ride: async () => (await import('../modules/ride/cli/command.ts')).rideCommand(),
  attest: async () => (await import('../modules/attest/cli/command.ts')).attestCommand(),
  mirror: async () => (await import('../modules/cli/mirror.ts')).mirrorCommand(),
  worker: async () => (await import('./serve.ts')).workerCommand(),
  doctor: async () => (await import('./operations.ts')).doctorCommand(),
  backup: async () => (await import('./operations.ts')).backupCommand(),
  restore: async () => (await import('./operations.ts')).restoreCommand(),
  database: async () => (await import('./operations.ts')).databaseCommand(),
};

/** With only the command that is named, or with all if there is none of that name. */
export async function blindtabProgram(first?: string): Promise<Command> {
  const program = new Command('blindtab').description('Ads that pay without tracking');
  const asked = Object.entries(COMMANDS).filter(([name]) => name === first);
  for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) {
    program.addCommand(await load());
  }
  return program;
}
