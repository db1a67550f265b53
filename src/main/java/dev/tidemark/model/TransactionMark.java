package dev.tidemark.model;

/**
 * The last marker that was sent for a database: the BEGIN of that commit or, if {@code ended}, its END.
 *
 * @param highestEnded no marker is owed up to here. It lies above the commit while a table repeats earlier changes.
 */
public record TransactionMark(Lsn commit, boolean ended, Lsn highestEnded) {
    public TransactionMark {
        Lsn own = ended ? commit : commit.previous();
        highestEnded = highestEnded.isAbove(own) ? highestEnded : own;
    }

    public TransactionMark(Lsn commit, boolean ended) {
        this(commit, ended, Lsn.ZERO);
    }

    /** The commit after which the markers go on. */
    public Lsn lastEnded() {
        return ended ? commit : commit.previous();
    }
}
