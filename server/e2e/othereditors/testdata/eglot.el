;;; eglot.el --- rename through code actions, then complete a line  -*- lexical-binding: t -*-
(require 'eglot)
(setq eglot-confirm-server-edits nil)

(defun await (what probe)
  "Return PROBE's first non-nil value, or fail naming WHAT."
  (let ((deadline (+ (float-time) 30)) value)
    (while (not (setq value (funcall probe)))
      (when (> (float-time) deadline) (error "Never happened: %s" what))
      (accept-process-output nil 0.05))
    value))

(apply #'eglot (eglot--guess-contact))
(await "the connection" #'eglot-managed-p)

(search-forward "name")
(replace-match "person")
(dotimes (_ 2)
  (eglot-execute (eglot-current-server)
                 (car (await "a code action" (lambda () (eglot-code-actions (point) (point)))))))

(goto-char (point-max))
(insert "total = pr")
(await "a completion" (lambda () (completion-at-point) (looking-back "price(a, b)" nil)))
(save-buffer)
