/* Neroli: private, on-device machine translation. MIT OR Apache-2.0.
 *
 * Generated from bindings/c/src. docs/c.md is the guide.
 *
 * - A call that can fail returns a NeroliStatus, and neroli_last_error() then has the message.
 * - Pointers are valid or NULL. NULL is NEROLI_STATUS_ARGUMENT, unless it is allowed; `free` functions ignore it.
 * - Text is UTF-8, and a string without a length ends with a zero. Ranges are half-open and count bytes.
 * - Threads may share whatever a call takes as `const`.
 */

#ifndef NEROLI_H
#define NEROLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What the address of lent memory must be a multiple of.
#define NEROLI_ALIGNMENT 256

// Stands for the default of a setting.
#define NEROLI_DEFAULT -1

// How a call ended. Later releases may add codes.
typedef enum NeroliStatus {
  NEROLI_STATUS_OK = 0,
  // A pointer is NULL, a text is not UTF-8, or a setting cannot be honoured.
  NEROLI_STATUS_ARGUMENT = 1,
  // A file cannot be read.
  NEROLI_STATUS_IO = 2,
  // One of a model's files, or its config, cannot be used.
  NEROLI_STATUS_MODEL = 3,
  // Lent memory does not start at a multiple of NEROLI_ALIGNMENT.
  NEROLI_STATUS_MISALIGNED = 4,
  // A document or a glossary is not valid in its format, passes a limit, or is of a kind that is not read.
  NEROLI_STATUS_DOCUMENT = 5,
  NEROLI_STATUS_CANCELLED = 6,
  // The system refused memory or a thread.
  NEROLI_STATUS_RESOURCES = 7,
  // A bug in Neroli ended this call. Everything else goes on working.
  NEROLI_STATUS_INTERNAL = 8,
} NeroliStatus;

// The role of a file in a bundle.
typedef enum NeroliPart {
  // Several make an ensemble.
  NEROLI_PART_WEIGHTS = 0,
  // One for both languages, or the source's and then the target's.
  NEROLI_PART_VOCABULARY = 1,
  NEROLI_PART_SHORTLIST = 2,
  NEROLI_PART_QUALITY_MODEL = 3,
  // Non-breaking prefixes, in Moses's format.
  NEROLI_PART_PREFIXES = 4,
  // The list of pieces that OPUS-MT's models have.
  NEROLI_PART_PIECE_LIST = 5,
} NeroliPart;

// A model's files, in memory.
typedef struct NeroliBundle NeroliBundle;

// A loaded model, or the two of a pivot.
typedef struct NeroliModel NeroliModel;

// How to translate. One set serves any number of requests.
typedef struct NeroliOptions NeroliOptions;

// A way to watch or cancel a submitted request.
typedef struct NeroliRequest NeroliRequest;

// The translation of a text or a file. What its functions return is valid until it is freed.
typedef struct NeroliResponse NeroliResponse;

// Translates requests from any number of threads, batching their sentences together.
typedef struct NeroliService NeroliService;

// Half-open, in bytes.
typedef struct NeroliRange {
  size_t start;
  size_t end;
} NeroliRange;

// A token includes the whitespace before it, and a sentence ends with an empty token.
typedef struct NeroliSentence {
  struct NeroliRange range;
  const struct NeroliRange *tokens;
  size_t token_count;
} NeroliSentence;

// Sentence `i` of the target translates sentence `i` of the source.
typedef struct NeroliText {
  // It has `len` bytes, and then a zero.
  const char *text;
  size_t len;
  const struct NeroliSentence *sentences;
  size_t sentence_count;
} NeroliText;

// Gets a request's result: a response, which it must free, or else a message that is valid until it returns.
typedef void (*NeroliCallback)(void *context,
                               enum NeroliStatus status,
                               struct NeroliResponse *response,
                               const char *message);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *neroli_version(void);

// Makes an empty bundle.
struct NeroliBundle *neroli_bundle_new(void);

// Adds a copy of a file, which may be gzipped. `part` is a NeroliPart.
enum NeroliStatus neroli_bundle_copy(struct NeroliBundle *bundle, uint32_t part, const void *data, size_t len);

// Adds a file without copying it. `data` must be writable, and aligned to NEROLI_ALIGNMENT.
//
// Neroli rewrites the memory, and has it to itself until it calls `release(context)`. That happens exactly once, on
// any thread, even if this call fails. `release` may be NULL for memory that is never freed.
enum NeroliStatus neroli_bundle_lend(struct NeroliBundle *bundle,
                                     uint32_t part,
                                     void *data,
                                     size_t len,
                                     void (*release)(void *context),
                                     void *context);

// Names the model's languages by their codes, such as "en" and "pt".
//
// Without them, Neroli cannot tell whether 3.875 is a fraction, and leaves an amount's separators to the model.
enum NeroliStatus neroli_bundle_set_languages(struct NeroliBundle *bundle, const char *source, const char *target);

void neroli_bundle_free(struct NeroliBundle *bundle);

// Loads a model from its folder or its decoder config file.
enum NeroliStatus neroli_model_open(const char *path, struct NeroliModel **out);

// Loads a model from a bundle, which it leaves empty, and whatever that lacks from the paths in `config`.
//
// `config` is a decoder config in YAML. Either it or `bundle` may be NULL.
enum NeroliStatus neroli_model_load(const char *config, struct NeroliBundle *bundle, struct NeroliModel **out);

// Makes a model that translates with `first`, and its output with `second`. It shares their weights.
enum NeroliStatus neroli_model_pivot(const struct NeroliModel *first,
                                     const struct NeroliModel *second,
                                     struct NeroliModel **out);

// Requests and pivots that still use the model keep its weights until they end.
void neroli_model_free(struct NeroliModel *model);

// Makes the default options: plain text, the model's own settings, and no extras.
struct NeroliOptions *neroli_options_new(void);

// Sets one option by its name.
//
// - "format": "text", "html" or the name of another format; the error for a wrong name lists them all
// - "columns": of CSV or TSV, the headers or numbers of those to translate, with commas between them
// - "font": the path of a TrueType or OpenType font for PDFs; each call adds one
// - "split": "paragraph", "sentence" or "wrapped"
// - "priority": "low", "normal" or "high"
// - "raw", "shortlist", "alignments", "quality": "true" or "false"
// - "beam_size", "alternatives": a number
enum NeroliStatus neroli_options_set(struct NeroliOptions *options, const char *name, const char *value);

// Sets fixed translations and terms to leave alone, from the bytes of a CSV or TSV file.
enum NeroliStatus neroli_options_set_glossary(struct NeroliOptions *options, const void *data, size_t len);

void neroli_options_free(struct NeroliOptions *options);

// The text that was submitted. It is NULL for a file.
const struct NeroliText *neroli_response_source(const struct NeroliResponse *response);

// Its translation. It is NULL for a file.
const struct NeroliText *neroli_response_target(const struct NeroliResponse *response);

// The translation as the bytes of a file, whose length is put in `len`.
const uint8_t *neroli_response_file(const struct NeroliResponse *response, size_t *len);

// What the user of a translated file should know, by its index from 0. It is NULL after the last.
const char *neroli_response_warning(const struct NeroliResponse *response, size_t index);

// For each source token of a sentence, the probability that the target token came from it.
//
// It is NULL if "alignments" was not set, or there is no such sentence or token.
const float *neroli_response_alignment(const struct NeroliResponse *response, size_t sentence, size_t target_token);

// A sentence's quality score: at most 0, and nearer 0 is better.
//
// It is NaN if "quality" was not set, or there is no such sentence.
float neroli_response_quality(const struct NeroliResponse *response, size_t sentence);

// The whole response as `neroli translate --json` prints it, with word scores, repairs and alternatives.
//
// For a file, it has only "repairs" and "warnings".
const char *neroli_response_json(const struct NeroliResponse *response);

void neroli_response_free(struct NeroliResponse *response);

// Starts a service. NEROLI_DEFAULT gives a worker for each core, and a cache of 4,096 sentences.
//
// With 0 workers, neroli_translate and neroli_service_work do the work on the caller's thread.
enum NeroliStatus neroli_service_new(int32_t workers, int32_t cache_size, struct NeroliService **out);

// In a service without workers, does a few milliseconds of submitted work, and says whether there was any.
bool neroli_service_work(const struct NeroliService *service);

// Finishes the submitted requests, with their callbacks, and stops the workers.
void neroli_service_free(struct NeroliService *service);

// Translates `len` bytes of text, and waits for the response. `options` may be NULL.
enum NeroliStatus neroli_translate(const struct NeroliService *service,
                                   const struct NeroliModel *model,
                                   const char *text,
                                   size_t len,
                                   const struct NeroliOptions *options,
                                   struct NeroliResponse **out);

// Translates a file's `len` bytes, and waits for the response, whose neroli_response_file is the translated file.
//
// Office documents, EPUB and PDF are known by their content. Any other file is text in the "format" of `options`,
// which may be NULL. A file that is encrypted, damaged or of a kind that is not read gives NEROLI_STATUS_DOCUMENT.
enum NeroliStatus neroli_translate_file(const struct NeroliService *service,
                                        const struct NeroliModel *model,
                                        const void *data,
                                        size_t len,
                                        const struct NeroliOptions *options,
                                        struct NeroliResponse **out);

// Submits a copy of the text, and returns at once unless the queue is full. `options` and `out` may be NULL.
//
// If this succeeds, `callback` runs exactly once, on the thread that finishes or cancels the request. It should be
// quick, and may submit more requests but not wait for them.
enum NeroliStatus neroli_submit(const struct NeroliService *service,
                                const struct NeroliModel *model,
                                const char *text,
                                size_t len,
                                const struct NeroliOptions *options,
                                NeroliCallback callback,
                                void *context,
                                struct NeroliRequest **out);

// Ends the request with NEROLI_STATUS_CANCELLED at once, unless it has ended already.
void neroli_request_cancel(const struct NeroliRequest *request);

// How far the request has come, from 0 to 1.
double neroli_request_progress(const struct NeroliRequest *request);

// This does not cancel the request.
void neroli_request_free(struct NeroliRequest *request);

// The place, cause and remedy of this thread's last failure, or "". It is valid until the thread's next failure.
const char *neroli_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NEROLI_H */
