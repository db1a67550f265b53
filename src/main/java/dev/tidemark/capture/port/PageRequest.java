package dev.tidemark.capture.port;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;

/** The first rows of an instance after a position and up to a commit. */
public record PageRequest(CaptureInstance instance, Position after, Lsn upTo, int maxRows) {}
