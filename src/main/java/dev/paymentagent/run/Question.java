package dev.paymentagent.run;

/** Something that deciding needs from the outside. Questions and answers are plain values, so both can be recorded. */
public interface Question<A> {

    /** The type of the run event that records this question with its answer. */
    String eventType();

    Class<A> answerType();
}
