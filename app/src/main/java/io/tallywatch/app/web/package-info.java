/** The web UI and its API, with vmanomaly's routes. */
@NullMarked
package io.tallywatch.app.web;

import org.jspecify.annotations.NullMarked;
