import { InputError, messageOf } from '../base/errors.ts';

/** Why a database could not be opened. */
export function openingFault(error: unknown): InputError {
  return new InputError(
    isNamed(error, 'VersionError')
      ? "This browser's storage was written by a newer release of SUPERB Workbench. Nothing was changed: open it with that release."
      : `This browser's storage could not be opened: ${messageOf(error)}`,
  );
}

export function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}
