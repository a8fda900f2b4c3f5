<?php

class Failure extends Exception {}

function work($fails)
{
    $result = 1;
    try {
        try {
            if ($fails) {
                throw new Failure();
            }
            return $result;
        } finally {
            $result = 2;
            out('inner');
        }
    } finally {
        out('outer');
    }
}

function run()
{
    out(work(false));
    try {
        work(true);
    } catch (Failure) {
        out('caught');
    }
}
