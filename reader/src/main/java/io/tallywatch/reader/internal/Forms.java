package io.tallywatch.reader.internal;

import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Sends a query's parameters in the URL while they are short, and else as a posted form. */
public final class Forms {
  /** Proxies commonly refuse a request line of 4 or 8 KiB. */
  private static final int MAX_GET_CHARS = 2000;

  private Forms() {}

  public static Request.Builder request(HttpUrl url, FormBody form, boolean gzip) {
    HttpUrl get = inUrl(url, form);
    Request.Builder request =
        get.toString().length() <= MAX_GET_CHARS
            ? new Request.Builder().url(get)
            : new Request.Builder().url(url).post(form);
    return request.header("Accept-Encoding", gzip ? "gzip" : "identity");
  }

  static HttpUrl inUrl(HttpUrl url, FormBody form) {
    HttpUrl.Builder withForm = url.newBuilder();
    for (int i = 0; i < form.size(); i++) {
      withForm.addQueryParameter(form.name(i), form.value(i));
    }
    return withForm.build();
  }
}
