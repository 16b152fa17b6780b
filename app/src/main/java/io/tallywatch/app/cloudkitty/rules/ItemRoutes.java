package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.internal.pricing.Item;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists, gets, creates and deletes one kind of hashmap object. */
abstract class ItemRoutes<T extends Item> {
  static final String HASHMAP = "/v1/rating/module_config/hashmap/";

  final Rules rules;
  final Class<T> kind;

  /** Such as {@code mappings}. */
  final String plural;

  /** Such as {@code mapping_id}. */
  final String idMember;

  ItemRoutes(Rules rules, Class<T> kind, String singular) {
    this.rules = rules;
    this.kind = kind;
    this.plural = singular + "s";
    this.idMember = singular + "_id";
  }

  /** The objects that the request's query asks for. */
  Stream<T> select(Call call, RuleBook book) {
    call.query();
    return book.all(kind);
  }

  abstract T create(Call call) throws IOException;

  /** Adds all members but the id. */
  abstract void describe(T item, RuleBook book, ObjectNode json);

  void delete(Call call, @Nullable String pathId) throws IOException {
    String id = id(pathId, call.query(idMember), call.body(idMember));
    rules.delete(kind, id, call.caller().userId());
  }

  void addTo(Router router) {
    String path = HASHMAP + plural;
    router.get(path, Guarded.config(this::list));
    router.post(path, Guarded.config(this::post));
    router.get(path + "/{id}", Guarded.config(this::get));
    addByPathOrBody(
        router::delete,
        (call, pathId) -> {
          delete(call, pathId);
          call.reply(204);
        });
  }

  /** Handles a request about one object; {@code pathId} is null if it went to the collection. */
  interface ObjectHandler {
    void handle(Call call, @Nullable String pathId) throws IOException;
  }

  /** The command-line client sends PUT and DELETE to the collection, with the id in the body. */
  final void addByPathOrBody(BiConsumer<String, Router.Handler> method, ObjectHandler handler) {
    String path = HASHMAP + plural;
    method.accept(path, Guarded.config(call -> handler.handle(call, null)));
    method.accept(path + "/{id}", Guarded.config(call -> handler.handle(call, call.path("id"))));
  }

  /** The one id that the path, the query and the body name between them. */
  final String id(@Nullable String pathId, Fields query, Fields body) {
    List<String> ids =
        Stream.of(Optional.ofNullable(pathId), query.text(idMember), body.text(idMember))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    if (ids.size() != 1) {
      throw ids.isEmpty()
          ? body.missing(idMember)
          : body.invalid(idMember, "must be the same wherever the request gives it");
    }
    return ids.get(0);
  }

  /** The body of an object that is no more than its name. */
  final String postedName(Call call) throws IOException {
    call.query();
    return call.body(idMember, "name").requiredText("name");
  }

  final void replyWith(Call call, RuleBook book, Stream<T> items) throws IOException {
    call.reply(200, Map.of(plural, items.map(item -> json(item, book)).toList()));
  }

  final ObjectNode json(T item, RuleBook book) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put(idMember, item.id());
    describe(item, book, json);
    return json;
  }

  private void list(Call call) throws IOException {
    RuleBook book = rules.current();
    replyWith(call, book, select(call, book));
  }

  private void get(Call call) throws IOException {
    call.query(idMember);
    RuleBook book = rules.current();
    call.reply(200, json(book.get(kind, call.path("id")), book));
  }

  private void post(Call call) throws IOException {
    T item = create(call);
    String collection = call.url().endsWith("/") ? call.url() : call.url() + "/";
    call.header("Location", collection + item.id()).reply(201, json(item, rules.current()));
  }
}
