// `blindtab attest`. Each action loads only the code that it needs.
import { Command, InvalidArgumentError, Option } from 'commander';
import { jsonOption, parsedBy, wholeNumber } from '../../../../host/options.ts';
import { MAX_INVITATION_USES, ServiceName } from '../../../../protocol/attest/messages.ts';
import { moduleServeCommand } from '../../cli/serve.ts';

const LIMITS = `
Limits:
  This is unaudited research cryptography: our own repair of V-LDAA, with no
  written security proof. The usual reduction guesses the tag and needs a second
  trapdoor block; we omit the block and do not charge for the guess. Hashes are
  treated as classical random oracles. FN-DSA follows a draft.

  The TPM is software. It attests no hardware, and whoever reads its storage can
  clone it. Side channels are not addressed; the issuer's sampler is
  variable-time floating point.

  Messages within one epoch are linkable by design. Listing a key exposes that
  device's past attestations. Network addresses and positions are not hidden.

  It conforms to neither TPM 2.0 nor IEEE 1609.2, and is not for road safety use.

Parameters:
  The paper has d = 512 and q = 7583. Its credentials are then 752 times wider
  than q, so linear algebra forges them. We use d = 4096 and q = 2^64 - 189,
  which makes an attestation 597 kB. See docs/attest.md.`;

function hexOf(what: string, pattern: RegExp): (text: string) => string {
  return (text) => {
    if (pattern.test(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`It needs ${what}.`);
  };
}

const serviceName = parsedBy(ServiceName);

const issuer = (): Option => new Option('--issuer <dir>', "the issuer's folder");
const publicIssuer = (): Option =>
  new Option(
    '--issuer <dir>',
    "the issuer's folder, or a copy of its public one",
  ).makeOptionMandatory();
const device = (): Option => new Option('--device <dir>', "the car's folder").makeOptionMandatory();
const server = (): Option => new Option('--server <url>', "the issuer's origin");
const pin = (): Option =>
  new Option('--id <hex>', 'refuse an issuer with any other id').argParser(
    hexOf('64 hex digits', /^[0-9a-f]{64}$/),
  );

/** The options that say what an attestation is for. */
function scoped(command: Command): Command {
  return command
    .option('--service <name>', 'the service that the attestation is for', serviceName)
    .option('--epoch <n>', "the service's epoch", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option(
      '--nonce <hex>',
      "the verifier's nonce, if it gave one",
      hexOf('1 to 255 bytes in hex', /^([0-9a-f]{2}){1,255}$/),
    );
}

function oneOff(flags: string, description: string): Option {
  return new Option(flags, description).conflicts(['service', 'epoch']);
}

export function attestCommand(): Command {
  const attest = new Command('attest')
    .description('post-quantum anonymous attestation for vehicles')
    .addHelpText('after', LIMITS);
  const add = (usage: string, description: string, ...options: Option[]): Command =>
    [...options, jsonOption()].reduce(
      (command, option) => command.addOption(option),
      attest.command(usage).description(description),
    );
  const operator = () => import('./operator.ts');
  const vehicle = () => import('./vehicle.ts');
  const verifier = () => import('./verifier.ts');
  const own = (): Option => issuer().makeOptionMandatory();
  const basename = (): Option =>
    oneOff('--one-off <hex>', 'the basename of a one-off attestation').argParser(
      hexOf('66 hex digits, starting 02', /^02[0-9a-f]{64}$/),
    );

  add('setup', 'make a new issuer', own()).action(async (options) =>
    (await operator()).setup(options),
  );

  const serve = moduleServeCommand('attest').option('--issuer <dir>', 'the same as --dir');
  serve.on('option:issuer', (dir: string) => serve.setOptionValueWithSource('dir', dir, 'cli'));
  attest.addCommand(serve);

  add('invite', 'make a code with which cars enrol themselves', own())
    .option('--uses <n>', 'how many cars', wholeNumber(1, MAX_INVITATION_USES), 1)
    .option('--days <n>', 'how long it lasts', wholeNumber(1, 366), 7)
    .option('--label <text>', 'a note on each of its cars', '')
    .action(async (options) => (await operator()).invite(options));

  add('vehicles', 'list the enrolled vehicles', own()).action(async (options) =>
    (await operator()).vehicles(options),
  );

  add(
    'join',
    'make a car, enrol it and get its credential',
    issuer().conflicts('server'),
    server(),
    device(),
    pin(),
  )
    .option(
      '--code <hex>',
      'an invitation, for use with --server',
      hexOf('32 hex digits', /^[0-9a-f]{32}$/),
    )
    .option('--label <text>', "the issuer's note on the car, for use with --issuer", '')
    .action(async (options, command) => (await vehicle()).join(options, command));

  add(
    'sync',
    "show a car's TPM the revocation list",
    issuer().conflicts('server'),
    server(),
    device(),
  ).action(async (options, command) => (await vehicle()).sync(options, command));

  scoped(add('create', 'make an attestation', device()))
    .addOption(oneOff('--one-off', 'link to nothing; needs --nonce, and prints the basename'))
    .requiredOption('--out <file>', 'where to write it')
    .action(async (options, command) => (await vehicle()).create(options, command));

  scoped(
    add('verify <file>', 'exit 0 only if an attestation is valid and not revoked', publicIssuer()),
  )
    .addOption(basename())
    .action(async (file, options, command) => (await verifier()).verify(file, options, command));

  scoped(
    add(
      'link <first> <second>',
      'say whether two valid attestations are from one car',
      publicIssuer(),
    ),
  ).action(async (first, second, options, command) =>
    (await verifier()).link([first, second], options, command),
  );

  add(
    'fetch',
    "copy a server's public files, for verify and link",
    server().makeOptionMandatory(),
    pin(),
  )
    .requiredOption('--issuer <dir>', 'where to keep them')
    .action(async (options) => (await verifier()).fetchPublicFiles(options));

  scoped(add('revoke', "list a leaked key, or an attestation's pseudonym", own()))
    .addOption(
      new Option('--leaked <dir>', 'the folder of a car whose secrets have got out').conflicts(
        'attestation',
      ),
    )
    .option('--attestation <file>', 'needs --service and --epoch')
    .action(async (options, command) => (await operator()).revoke(options, command));

  return attest;
}
