// Failures, as the page shows them.
import { FragkitError, type Status } from 'fragkit';
import type { Problem } from '../common/protocol';

export const KERNEL_NAME = 'kernel';

const TITLES: Partial<Record<Status, string>> = {
  'check': 'The kernel went wrong as it ran',
  'limit': 'The kernel is too large to run here',
  'memory': 'The kernel is too large to run here',
  'device-memory': 'The kernel is too large to run here',
  'unsupported': 'This is not supported here',
};

export function isOverLimit({status, message}: FragkitError): boolean {
  return (status === 'check' || status === 'limit') &&
    /^.*the limit of \d+ operations for one element/.test(message);
}

function titleOf(error: FragkitError): string {
  if (!isOverLimit(error)) return TITLES[error.status] ?? 'The kernel has an error';
  return error.status === 'check' ? 'Stopped a loop that may never end' : 'These loops would take too long';
}

/** The editor shows the place, so the message loses that, and its excerpt with the caret. */
export function problemOf(error: FragkitError): Problem {
  const title = titleOf(error), {file, line, column} = error;
  if (file !== KERNEL_NAME || !line) return {title, message: error.message};
  const message = error.message.replace(/^.*?: error: /, '').replace(/\n.*\n\s*\^.*/, '');
  return {title, message, place: {line, column}};
}
