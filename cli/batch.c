/* Converting a list of files, side by side. */
#include "batch.h"

#include "input.h"
#include "output.h"
#include "report.h"
#include "text.h"

#include <pthread.h>
#include <sched.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Each holds a decoded image, so many cores must not mean as many of those. */
#define MAX_THREADS 8

typedef struct {
    const char *input;
    char *output;
    const char *rival; /* an earlier input with the same output */
} Job;

typedef struct {
    const Batch *batch;
    Job *jobs;
    atomic_size_t next, failures;
} Work;

static char *name_output(const Batch *batch, const char *input)
{
    if (!batch->extension)
        return strdup(batch->output);
    const char *name = is_dash(input) ? "stdin" : text_base_name(input), *dot = strrchr(name, '.');
    int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    const char *slash = *text_base_name(batch->output) ? "/" : "";
    char *path;
    return asprintf(&path, "%s%s%.*s.%s", batch->output, slash, length, name, batch->extension) < 0 ? NULL : path;
}

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(((const Job *)a)->output, ((const Job *)b)->output);
}

static void keep_job(void *job)
{
    (void)job;
}

/* Clashes are settled here, so that the first input wins whichever thread is quicker. */
static bool plan(const Batch *batch, Job *jobs)
{
    void *taken = NULL;
    size_t planned = 0;
    for (; planned < batch->count; planned++) {
        Job *job = &jobs[planned];
        job->input = batch->inputs[planned];
        job->output = name_output(batch, job->input);
        Job **first = job->output ? tsearch(job, &taken, compare_outputs) : NULL;
        if (!first)
            break;
        job->rival = *first == job ? NULL : (*first)->input;
    }
    tdestroy(taken, keep_job);
    return planned == batch->count;
}

static bool run_job(const Job *job, const Conversion *conversion)
{
    if (job->rival) {
        report("%s: skipped, since %s is already the output of %s", job->input, job->output, job->rival);
        return false;
    }
    RelumeError error;
    RelumeBytes file = {0}, result = {0};
    bool may_write = output_check(job->output, &error);
    bool is_made =
        may_write && input_read(job->input, true, &file, &error) && convert(&file, conversion, &result, &error);
    bool is_done = is_made && output_write(job->output, &result, &error);
    if (!is_done)
        report("%s: %s", may_write && !is_made ? job->input : job->output, error.message);
    free(file.data);
    relume_free(result.data);
    return is_done;
}

static void *run_jobs(void *argument)
{
    Work *work = argument;
    const Batch *batch = work->batch;
    for (size_t index; (index = work->next++) < batch->count;) {
        const Job *job = &work->jobs[index];
        bool is_done = run_job(job, &batch->conversion);
        work->failures += !is_done;
        if (batch->shows_progress)
            report_progress(batch->count, job->input, is_done ? job->output : NULL);
    }
    return NULL;
}

/* The calling thread works too, so one that cannot start only costs time. */
static void run_on_cores(Work *work)
{
    cpu_set_t set;
    size_t cores = sched_getaffinity(0, sizeof set, &set) ? 1 : (size_t)CPU_COUNT(&set), started = 0;
    pthread_t threads[MAX_THREADS - 1];
    while (started < MAX_THREADS - 1 && started + 1 < cores && started + 1 < work->batch->count &&
           pthread_create(&threads[started], NULL, run_jobs, work) == 0)
        started++;
    run_jobs(work);
    while (started)
        pthread_join(threads[--started], NULL);
    report_end_progress();
}

bool batch_run(const Batch *batch)
{
    RelumeError error;
    if (!output_init(batch->inputs, batch->count, &error) ||
        (batch->extension && !output_make_folder(batch->output, &error))) {
        report("%s: %s", batch->output, error.message);
        return false;
    }
    Work work = {.batch = batch, .jobs = calloc(batch->count, sizeof(Job))};
    bool is_planned = work.jobs && plan(batch, work.jobs);
    if (is_planned)
        run_on_cores(&work);
    else
        report("out of memory");
    if (work.failures && batch->count > 1)
        report("%zu of %zu files failed", (size_t)work.failures, batch->count);
    for (size_t i = 0; work.jobs && i < batch->count; i++)
        free(work.jobs[i].output);
    free(work.jobs);
    return is_planned && !work.failures;
}
