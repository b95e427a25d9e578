// Loads a model from byte arrays, translates a text, and prints where each token came from.
// usage: from_memory WEIGHTS VOCABULARY SHORTLIST FROM TO TEXT

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "neroli.h"

static void check(NeroliStatus status) {
  if (status != NEROLI_STATUS_OK) {
    fprintf(stderr, "%s\n", neroli_last_error());
    exit(1);
  }
}

// An app would have these bytes from its assets or a download.
static void *read_aligned(const char *path, size_t *len) {
  FILE *file = fopen(path, "rb");
  long end = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  *len = (size_t)end;
  void *data = end < 0 ? NULL : aligned_alloc(NEROLI_ALIGNMENT, (*len / NEROLI_ALIGNMENT + 1) * NEROLI_ALIGNMENT);
  if (!data || fseek(file, 0, SEEK_SET) != 0 || fread(data, 1, *len, file) != *len) {
    perror(path);
    exit(1);
  }
  fclose(file);
  return data;
}

static void print_token(const NeroliText *text, size_t sentence, size_t token) {
  NeroliRange range = text->sentences[sentence].tokens[token];
  printf("[%.*s]", (int)(range.end - range.start), text->text + range.start);
}

static void print_alignment(const NeroliResponse *response, size_t sentence) {
  const NeroliText *source = neroli_response_source(response), *target = neroli_response_target(response);
  for (size_t token = 0; token < target->sentences[sentence].token_count; token++) {
    const float *row = neroli_response_alignment(response, sentence, token);
    size_t best = 0;
    for (size_t other = 1; other < source->sentences[sentence].token_count; other++) {
      if (row[other] > row[best]) best = other;
    }
    print_token(target, sentence, token);
    printf(" from ");
    print_token(source, sentence, best);
    printf("\n");
  }
}

int main(int count, char **arguments) {
  if (count != 7) {
    fprintf(stderr, "usage: from_memory WEIGHTS VOCABULARY SHORTLIST FROM TO TEXT\n");
    return 2;
  }
  const NeroliPart parts[] = {NEROLI_PART_WEIGHTS, NEROLI_PART_VOCABULARY, NEROLI_PART_SHORTLIST};
  NeroliBundle *bundle = neroli_bundle_new();
  for (int index = 0; index < 3; index++) {
    size_t len;
    void *data = read_aligned(arguments[index + 1], &len);
    check(neroli_bundle_lend(bundle, parts[index], data, len, free, data));
  }
  check(neroli_bundle_set_languages(bundle, arguments[4], arguments[5]));
  NeroliModel *model;
  check(neroli_model_load(NULL, bundle, &model));
  neroli_bundle_free(bundle);

  NeroliService *service;
  check(neroli_service_new(NEROLI_DEFAULT, NEROLI_DEFAULT, &service));
  NeroliOptions *options = neroli_options_new();
  check(neroli_options_set(options, "alignments", "true"));
  NeroliResponse *response;
  check(neroli_translate(service, model, arguments[6], strlen(arguments[6]), options, &response));

  const NeroliText *target = neroli_response_target(response);
  printf("%s\n", target->text);
  for (size_t sentence = 0; sentence < target->sentence_count; sentence++) print_alignment(response, sentence);

  neroli_response_free(response);
  neroli_options_free(options);
  neroli_service_free(service);
  neroli_model_free(model);
  return 0;
}
