package dev.tidemark.simulation;

/** A point in a task's work just before which anything else can happen. */
enum Step {
    CONNECT,
    BOUND,
    INSTANCES,
    PROBE,
    BATCH,
    PAGE,
    NEXT_ROW,
    MARKS,
    COMMIT_TIME,
    CHUNK,
    STORED_OFFSETS
}
