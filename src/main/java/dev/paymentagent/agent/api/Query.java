package dev.paymentagent.agent.api;

/** Something that deciding needs from the outside. Questions and answers are plain values, so both can be recorded. */
public interface Query<A> {

    /** The type of the run event that records this question with its answer. */
    String eventType();

    Class<A> answerType();
}
