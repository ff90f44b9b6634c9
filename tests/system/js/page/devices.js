import { createDevice } from 'fragkit';

const devices = {};

/** One for each version, which the checks that leave it sound share. */
export const sharedDevice = webgl => devices[webgl] ??= createDevice({webgl});
