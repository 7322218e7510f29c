// `blindtab ride`.
import { Command } from 'commander';
import { simulateCommand } from '../../../../demo/ride/command.ts';
import { moduleServeCommand } from '../../cli/serve.ts';
import { addMapCommands } from './maps.ts';
import { addPeopleCommands } from './people.ts';
import { addReportCommand } from './report.ts';
import { addTermsCommands } from './terms.ts';

export function rideCommand(): Command {
  const ride = new Command('ride').description('match riders with drivers, and see no positions');
  addMapCommands(ride);
  addTermsCommands(ride);
  ride.addCommand(moduleServeCommand('ride'));
  addPeopleCommands(ride);
  addReportCommand(ride);
  return ride.addCommand(simulateCommand());
}
