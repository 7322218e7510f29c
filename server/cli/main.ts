#!/usr/bin/env node
import { runProgram } from '../../host/process.ts';
import { blindtabProgram } from './program.ts';

await runProgram(await blindtabProgram(process.argv[2]));
