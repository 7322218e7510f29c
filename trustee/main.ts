#!/usr/bin/env node
import { runProgram } from '../host/process.ts';
import { trusteeProgram } from './cli/program.ts';

await runProgram(trusteeProgram());
