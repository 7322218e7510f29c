// The commands that work on files alone, without a server's folder.
import type { Command } from 'commander';
import { cityCommand } from './city.ts';
import { embedCommand } from './embed.ts';
import { matchCommand } from './match.ts';
import { zonesCommand } from './zones.ts';

export function addMapCommands(ride: Command): void {
  for (const command of [cityCommand, zonesCommand, embedCommand, matchCommand]) {
    ride.addCommand(command());
  }
}
