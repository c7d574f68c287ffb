/* The table in the making. It is a valid table at every step, kept as OUTPUT.partial. */
#include "runtime/job/job.h"
#include "tools/colltune/colltune.h"
#include "tools/common/arguments.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct path {
    char text[PATH_MAX + 16];
} path;

static path partial_path(const tuner *self)
{
    path partial;
    snprintf(partial.text, sizeof partial.text, "%s.partial", self->wanted.output);
    return partial;
}

static json_t *run_of(const json_t *document)
{
    return json_array_get(json_object_get(document, "measured"), 0);
}

/* A hash that is equal for runs that take the same steps. The hosts may differ, as in a new
 * allocation. */
static json_t *signature_of(const tuner *self)
{
    uint64_t hash = hash_text(hash_text(self->wanted.collectives, backend_host()),
                              communicator_text(&self->world).text);
    hash = hash_word(hash, (uint64_t)team_layout(self->world.team)->nodes.largest);
    hash = hash_text(hash, COLL_VERSION);
    for (int i = 0; i < self->wanted.sizes.count; i++)
        hash = hash_word(hash, self->wanted.sizes.sizes[i]);
    for (const focus_row *row = self->focus.rows; row < self->focus.rows + self->focus.count; row++)
        hash = hash_word(hash_word(hash, row->longest << 8 | row->kind),
                         (uint64_t)row->ranks << 32 | (uint32_t)row->nodes);
    return json_sprintf("%016llx", (unsigned long long)hash);
}

static json_t *new_document(const tuner *self)
{
    char when[32];
    time_t now = time(NULL);
    strftime(when, sizeof when, "%FT%TZ", gmtime(&now));
    const layout *team = team_layout(self->world.team);
    return needed(json_pack("{si s[{ss so* si si ss* ss s[] so}] s[]}", "format", TABLE_FORMAT,
                            "measured", "when", when, "where",
                            json_string(job_locality(0)->hostname), "nodes", team->nodes.count,
                            "ranks", team->size, "mpi", backend_host(), "libcoll", COLL_VERSION,
                            "covers", "signature", signature_of(self), "rules"));
}

json_t *progress_open(const tuner *self, int *steps_done)
{
    path partial = partial_path(self);
    json_t *fresh = new_document(self), *earlier = NULL;
    table loaded;
    table_read_document(partial.text, &loaded, &earlier);
    table_free(&loaded);
    bool resumes = json_equal(json_object_get(run_of(earlier), "signature"),
                              json_object_get(run_of(fresh), "signature"));
    *steps_done =
        resumes ? (int)json_integer_value(json_object_get(run_of(earlier), "steps_done")) : 0;
    if (resumes)
        say("resuming from %s", partial.text);
    else if (access(partial.text, F_OK) == 0)
        say("%s is not from a run like this one; starting afresh", partial.text);
    json_decref(resumes ? fresh : earlier);
    return resumes ? earlier : fresh;
}

/* Collectives with the same bounds share an entry. */
void progress_cover(json_t *document, collective kind, const rule *measured)
{
    json_t *covers = json_object_get(run_of(document), "covers");
    json_t *entry = conditions_json(ALL_COLLECTIVES, measured), *names = NULL;
    for (size_t i = 0; !names && i < json_array_size(covers); i++) {
        json_t *other = json_array_get(covers, i);
        json_object_set(entry, "collective", json_object_get(other, "collective"));
        if (json_equal(entry, other))
            names = json_object_get(other, "collective");
    }
    if (!names) {
        json_object_set_new(entry, "collective", names = json_array());
        json_array_append(covers, entry);
    }
    json_array_append_new(names, json_string(collective_names[kind]));
    json_decref(entry);
}

coll_status progress_save(const tuner *self, json_t *document, int steps_done)
{
    json_object_set_new(run_of(document), "steps_done", json_integer(steps_done));
    return table_write(document, partial_path(self).text);
}

coll_status progress_finish(const tuner *self, json_t *document)
{
    json_object_del(run_of(document), "steps_done");
    json_object_del(run_of(document), "signature");
    coll_status status = table_write(document, self->wanted.output);
    if (status == COLL_OK)
        unlink(partial_path(self).text);
    return status;
}
