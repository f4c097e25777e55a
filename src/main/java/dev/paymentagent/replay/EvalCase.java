package dev.paymentagent.replay;

/** One case of an evaluation: an instruction with its expected result, or a recorded run. */
sealed interface EvalCase permits LabelledText, Recording {}
