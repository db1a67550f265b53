package dev.tidemark.capture.port;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import java.util.List;
import java.util.Map;

/**
 * What one round trip brought.
 *
 * @param pages those of the first requests, in order, and at least one
 * @param marks the low-water marks that were read after all the pages; any may be left out
 */
public record PageBatch(List<Page> pages, Map<CaptureInstance, Lsn> marks) {}
