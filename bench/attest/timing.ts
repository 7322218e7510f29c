// CPU time, which other programs barely change.

/** Milliseconds of this process's CPU time. */
export async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Each job's mean over `rounds`, after two to warm up. They take turns, so a slow spell falls on all. */
export async function means(rounds: number, jobs: (() => unknown)[]): Promise<number[]> {
  const totals = jobs.map(() => 0);
  for (let round = -2; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const spent = await cpuMs(job);
      if (round >= 0) totals[index] = (totals[index] ?? 0) + spent;
    }
  }
  return totals.map((total) => total / rounds);
}
