#!/usr/bin/env node
import { Command } from 'commander';
import { demoCommand } from '../../demo/command.ts';
import { replayCommand } from '../../demo/replay/command.ts';
import { runProgram } from '../../host/process.ts';
import { deviceCommand, invitationCommand } from './admission.ts';
import { campaignCommand } from './campaign.ts';
import { catalogCommand } from './catalog.ts';
import { epochCommand } from './epoch.ts';
import { extensionCommand } from './extension.ts';
import { initCommand } from './init.ts';
import { backupCommand, databaseCommand, doctorCommand, restoreCommand } from './operations.ts';
import { rosterCommand } from './roster.ts';
import { serveCommand, workerCommand } from './serve.ts';
import { taxonomyCommand } from './taxonomy.ts';
import { trusteeCommand } from './trustee.ts';
import { verifyCommand } from './verify.ts';

const program = new Command('blindtab').description('Ads that pay without tracking');

program.addCommand(initCommand());
program.addCommand(serveCommand());
program.addCommand(rosterCommand());
program.addCommand(epochCommand());
program.addCommand(verifyCommand());
program.addCommand(trusteeCommand());
program.addCommand(catalogCommand());
program.addCommand(extensionCommand());
program.addCommand(invitationCommand());
program.addCommand(deviceCommand());
program.addCommand(campaignCommand());
program.addCommand(taxonomyCommand());
program.addCommand(demoCommand());
program.addCommand(replayCommand());
program.addCommand(workerCommand());
program.addCommand(doctorCommand());
program.addCommand(backupCommand());
program.addCommand(restoreCommand());
program.addCommand(databaseCommand());

await runProgram(program);
