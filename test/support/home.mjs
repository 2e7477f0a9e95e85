// Every vitest config runs this ahead of each test file, so that source which is called in-process meets an empty home too.
import { afterAll } from 'vitest';
import { leaveRealHome } from '../../scripts/throwaway-home.mjs';

afterAll(leaveRealHome());
