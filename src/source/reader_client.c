#include "source/reader_client.h"

#include <stdlib.h>
#include <unistd.h>

#include "reader/protocol.h"

struct client {
	struct source source;
	struct input replies;
	/* The sink stopped early, so the rest of the last reply must be read and discarded. */
	bool interrupted;
	bool *no_database;
};

static bool is_last(const struct message *message)
{
	return message->kind >= MESSAGE_DONE;
}

void reader_client_add_request(struct buffer *out, const struct selection *selection)
{
	const size_t start = message_begin(out, MESSAGE_SELECTION);
	struct selection_head head = {.terms = selection->terms, .id_count = selection->ids.count};

	for (size_t list = 0; list < LIST_COUNT; list++)
		head.name_counts[list] = selection->lists[list].count;
	buffer_add_bytes(out, &head, sizeof head);
	buffer_add_bytes(out, selection->ids.items, selection->ids.count * sizeof(struct job_id));
	for (size_t list = 0; list < LIST_COUNT; list++) {
		for (size_t i = 0; i < selection->lists[list].count; i++) {
			const char *const name = selection->lists[list].items[i];
			buffer_add_bytes(out, name, strlen(name) + 1);
		}
	}
	message_end(out, start);
}

static bool send_selection(struct client *client, const struct selection *selection)
{
	struct buffer request = {0};
	struct message message;

	while (client->interrupted && message_read(&client->replies, SIZE_MAX, &message))
		client->interrupted = !is_last(&message);
	reader_client_add_request(&request, selection);
	const bool sent = write_all(client->replies.descriptor, request.bytes, request.length);
	buffer_free(&request);
	return sent;
}

static bool read_replies(struct source *source, const struct selection *selection,
			 struct sink *sink, struct error *error)
{
	struct client *const client = (struct client *)source;
	const bool sent = send_selection(client, selection);
	struct message message;
	struct reply_end end = {0};
	void *body = NULL;

	source->allowed_since = 0;
	errand_run(selection->errand);
	while (sent && (body = message_read(&client->replies, SIZE_MAX, &message)) &&
	       !is_last(&message)) {
		client->interrupted = message.kind == MESSAGE_JOB
					      ? !sink->take(sink, job_unpack(body))
					      : !sink->pause(sink);
		if (client->interrupted)
			return true;
	}
	if (!body)
		return fail(error,
			    "the privileged reader stopped before its answer was whole; try again");
	if (message.kind == MESSAGE_FAILED)
		memcpy(error, body, sizeof *error);
	else
		memcpy(&end, body, sizeof end);
	source->allowed_since = end.allowed_since;
	source->hides_jobs = end.hides_jobs;
	*client->no_database = message.kind == MESSAGE_NO_DATABASE;
	return message.kind == MESSAGE_DONE;
}

static void close_client(struct source *source)
{
	struct client *const client = (struct client *)source;

	close(client->replies.descriptor);
	input_free(&client->replies);
	free(client);
}

struct source *reader_client_open(int reader, bool *no_database)
{
	struct client *const client = alloc_zeroed(1, sizeof *client);

	client->source = (struct source){.read = read_replies, .close = close_client};
	client->replies = (struct input){.descriptor = reader, .name = "the privileged reader"};
	client->no_database = no_database;
	return &client->source;
}
