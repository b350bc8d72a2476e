// Package scoring compares what an extractor made of a document with what the
// document holds, and says where the points were lost. It does no I/O.
//
//  1. Put the document's text, its Markdown or both in a [Truth].
//  2. Call [Score] with a [Profile]: [Normalized] scores what a reader sees, and
//     [Classic] gives the numbers of Kreuzberg's benchmark harness.
//  3. Read the scores and their [Explanation] from the [Result].
//
// Give a failed extraction [Zero], so that it counts in a mean. Texts may be
// UTF-8, or UTF-16 with a byte order mark, with any line ends. Every function
// is safe for concurrent use, and no score depends on the clock or the machine.
// docs/scoring.md defines each score.
package scoring
