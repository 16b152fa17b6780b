/** JMH benchmarks of the hot path. One operation is one input point. */
@NullMarked
package io.tallywatch.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
