import fc from 'fast-check';

fc.configureGlobal({ seed: 1337, numRuns: 60 });

// Some tests load onnxruntime themselves, and not through src/cli/onnxruntime.ts.
process.env.ORT_DISABLE_TELEMETRY = '1';
