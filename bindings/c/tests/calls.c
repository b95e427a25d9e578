// Errors, files, pivots, callbacks and cancellation. usage: calls EN_PT_FOLDER PT_EN_FOLDER

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "neroli.h"

#define OK(call) assert((call) == NEROLI_STATUS_OK)
#define FAILS(call, status, words) assert((call) == NEROLI_STATUS_##status && strstr(neroli_last_error(), words))

typedef struct {
  int calls;
  NeroliStatus status;
  char text[200];
} Outcome;

static void record(void *context, NeroliStatus status, NeroliResponse *response, const char *message) {
  Outcome *outcome = context;
  outcome->calls++;
  outcome->status = status;
  snprintf(outcome->text, sizeof outcome->text, "%s", response ? neroli_response_target(response)->text : message);
  neroli_response_free(response);
}

static void count_release(void *context) { ++*(int *)context; }

static void bad_models_are_codes_with_a_message(void) {
  static _Alignas(NEROLI_ALIGNMENT) char memory[512] = "<!DOCTYPE html><html>";
  NeroliModel *model;
  FAILS(neroli_model_open("/no/such/model", &model), IO, "/no/such/model");
  assert(!model);
  FAILS(neroli_model_open(NULL, &model), ARGUMENT, "`path` is NULL");
  FAILS(neroli_model_load("beam-size: [", NULL, &model), MODEL, "config");

  int released = 0;
  NeroliBundle *bundle = neroli_bundle_new();
  FAILS(neroli_bundle_lend(bundle, NEROLI_PART_WEIGHTS, memory + 1, 256, count_release, &released), MISALIGNED, "256");
  FAILS(neroli_bundle_copy(bundle, 99, memory, 1), ARGUMENT, "99");
  FAILS(neroli_bundle_copy(bundle, NEROLI_PART_WEIGHTS, memory, (size_t)-1), ARGUMENT, "negative");
  FAILS(neroli_bundle_set_languages(bundle, "en", NULL), ARGUMENT, "`target` is NULL");
  OK(neroli_bundle_lend(bundle, NEROLI_PART_WEIGHTS, memory, 256, count_release, &released));
  OK(neroli_bundle_copy(bundle, NEROLI_PART_VOCABULARY, memory, 256));
  assert(released == 1);
  FAILS(neroli_model_load(NULL, bundle, &model), MODEL, "download");
  assert(released == 2);
  neroli_bundle_free(bundle);
}

static void options_and_bad_text(const NeroliModel *model) {
  NeroliService *service;
  FAILS(neroli_service_new(5000, 0, &service), ARGUMENT, "at most 1024");
  OK(neroli_service_new(0, 0, &service));
  NeroliOptions *options = neroli_options_new();
  FAILS(neroli_options_set(options, "colour", "red"), ARGUMENT, "colour");
  FAILS(neroli_options_set(options, "format", "rtf"), ARGUMENT, "html");
  OK(neroli_options_set(options, "format", "html"));
  OK(neroli_options_set(options, "quality", "true"));
  OK(neroli_options_set_glossary(options, "cat,bichano\n", 12));

  NeroliResponse *response;
  FAILS(neroli_translate(service, model, "a\xFF", 2, NULL, &response), ARGUMENT, "byte 1");
  FAILS(neroli_translate(service, NULL, "a", 1, NULL, &response), ARGUMENT, "`model`");
  OK(neroli_translate(service, model, "The <b>cat</b>.", 15, options, &response));
  assert(strstr(neroli_response_target(response)->text, "<b>bichano</b>"));
  assert(neroli_response_quality(response, 0) <= 0 && isnan(neroli_response_quality(response, 1)));
  assert(!neroli_response_alignment(response, 0, 0));
  assert(strstr(neroli_response_json(response), "\"log_probabilities\""));
  neroli_response_free(response);

  OK(neroli_translate(service, model, NULL, 0, NULL, &response));
  assert(neroli_response_target(response)->len == 0 && neroli_response_target(response)->sentence_count == 0);
  neroli_response_free(response);
  neroli_options_free(options);
  neroli_service_free(service);
}

static void each_callback_runs_once(const NeroliModel *model, int workers) {
  NeroliService *service;
  OK(neroli_service_new(workers, NEROLI_DEFAULT, &service));
  Outcome finished = {0}, cancelled = {0};
  OK(neroli_submit(service, model, "Thank you.", 10, NULL, record, &finished, NULL));
  if (workers == 0) {
    NeroliRequest *request;
    OK(neroli_submit(service, model, "Good night.", 11, NULL, record, &cancelled, &request));
    assert(neroli_request_progress(request) == 0);
    neroli_request_cancel(request);
    neroli_request_cancel(request);
    neroli_request_free(request);
    assert(cancelled.calls == 1 && cancelled.status == NEROLI_STATUS_CANCELLED && strstr(cancelled.text, "cancelled"));
    while (neroli_service_work(service)) continue;
    assert(finished.calls == 1);
  }
  neroli_service_free(service);
  assert(finished.calls == 1 && finished.status == NEROLI_STATUS_OK && strstr(finished.text, "Thank"));
}

static void files(const NeroliModel *model) {
  NeroliService *service;
  OK(neroli_service_new(1, 0, &service));
  NeroliOptions *options = neroli_options_new();
  OK(neroli_options_set(options, "format", "csv"));
  OK(neroli_options_set(options, "columns", "2"));

  NeroliResponse *response;
  FAILS(neroli_translate_file(service, model, "%PDF-1.7", 8, NULL, &response), DOCUMENT, "PDF is damaged");
  FAILS(neroli_translate_file(service, model, "PK\3\4", 4, NULL, &response), DOCUMENT, "damaged");
  OK(neroli_translate_file(service, model, "Black,The red car", 17, options, &response));
  size_t len;
  const uint8_t *file = neroli_response_file(response, &len);
  assert(len == 22 && !memcmp(file, "Black,O carro vermelho", len) && !neroli_response_warning(response, 0));
  assert(!neroli_response_target(response) && strstr(neroli_response_json(response), "\"warnings\":[]"));
  neroli_response_free(response);
  neroli_options_free(options);
  neroli_service_free(service);
}

int main(int count, char **arguments) {
  assert(count == 3 && strchr(neroli_version(), '.'));
  bad_models_are_codes_with_a_message();
  NeroliModel *there, *back, *pivot, *third;
  OK(neroli_model_open(arguments[1], &there));
  OK(neroli_model_open(arguments[2], &back));
  options_and_bad_text(there);
  files(there);
  OK(neroli_model_pivot(there, back, &pivot));
  FAILS(neroli_model_pivot(pivot, there, &third), ARGUMENT, "two models");
  neroli_model_free(there);
  neroli_model_free(back);
  each_callback_runs_once(pivot, 0);
  each_callback_runs_once(pivot, 2);
  neroli_model_free(pivot);
  neroli_model_free(NULL);
  return 0;
}
